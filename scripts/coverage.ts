// deno task coverage: runs the tests of recovery and core, and fails where either has too few of its lines covered.
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { runScript } from "./script.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const FOLDERS = ["src/context/recovery", "src/planning", "src/core"];
const TESTS = ["tests/context", "tests/planning", "tests/core"];
const MIN_PERCENT = 95;

interface Lines {
  readonly found: number;
  readonly hit: number;
}

await runScript(async () => {
  const covered = await measure();
  let enough = true;
  for (const folder of FOLDERS) {
    const files = await Promise.all((await sourcesIn(folder)).map(async (path) => {
      return { path, ...covered.get(path) ?? await unloaded(path) };
    }));
    const sum = (key: keyof Lines): number => files.reduce((total, file) => total + file[key], 0);
    const percent = 100 * sum("hit") / sum("found");
    console.log(`${folder}: ${percent.toFixed(1)}% of ${sum("found")} lines (at least ${MIN_PERCENT}% needed)`);
    for (const { path, found, hit } of files) if (hit < found) console.log(`  ${path}: ${found - hit} not covered`);
    enough &&= percent >= MIN_PERCENT;
  }
  if (!enough) Deno.exit(1);
});

async function measure(): Promise<Map<string, Lines>> {
  const profiles = await Deno.makeTempDir({ prefix: "cra-coverage-" });
  const deno = (args: string[], stdout: "inherit" | "piped"): Promise<Deno.CommandOutput> =>
    new Deno.Command(Deno.execPath(), { args, cwd: ROOT, stdout, stderr: "inherit" }).output();
  const options = ["-A", "--no-check", "--reporter=dot", `--coverage=${profiles}`, "--coverage-raw-data-only"];
  const tests = await deno(["test", ...options, ...TESTS], "inherit");
  const report = tests.success ? await deno(["coverage", "--lcov", profiles], "piped") : tests;
  await Deno.remove(profiles, { recursive: true });
  if (!report.success) Deno.exit(1);
  const records = new TextDecoder().decode(report.stdout).matchAll(/^SF:(.+)$[^]*?^LH:(\d+)\nLF:(\d+)$/gm);
  return new Map(records.map(([, path, hit, found]) => [relative(ROOT, path), { found: +found, hit: +hit }]));
}

/** A file that no test loads is missing from the report, and counts as not covered unless it holds only types. */
async function unloaded(path: string): Promise<Lines> {
  const text = await Deno.readTextFile(join(ROOT, path));
  const hasCode = /^(export )?(async |abstract )?(function|class|const|let)\b/m.test(text);
  return { found: hasCode ? text.split("\n").filter((line) => line.trim()).length : 0, hit: 0 };
}

async function sourcesIn(folder: string): Promise<string[]> {
  const paths: string[] = [];
  for await (const { name, isDirectory } of Deno.readDir(join(ROOT, folder))) {
    paths.push(...isDirectory ? await sourcesIn(join(folder, name)) : name.endsWith(".ts") ? [join(folder, name)] : []);
  }
  return paths.sort();
}
