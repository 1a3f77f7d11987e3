// Makes dist/cra for this machine. The program is bundled first, so that the binary holds only the code that runs and
// each command loads only its own part. COMPILER names another deno to compile with.
import { dirname, join } from "node:path";
import { removeIfExists } from "../src/core/files.ts";
import { bundle, WORKER_FILE } from "./build/bundle.ts";
import { stageCarriedFiles } from "./build/stage.ts";

const SIZE_LIMIT_MB = 250;
/** Each thread's nursery would grow to 100 MB. At half of that, indexing is as fast. */
const ENGINE_FLAGS = "--v8-flags=--max-semi-space-size=16";

const project = dirname(import.meta.dirname!);
const binary = join(project, "dist", Deno.build.os === "windows" ? "cra.exe" : "cra");
const scratch = await Deno.realPath(await Deno.makeTempDir({ prefix: "cra-build-" }));
try {
  const packages = await installPackages(join(scratch, "packages"));
  const program = join(scratch, "program");
  await bundle(project, packages, program);
  stageCarriedFiles(packages, join(program, "carried"));
  await Deno.mkdir(dirname(binary), { recursive: true });
  const options = ["-A", "--no-config", "--no-lock", "--no-check", `--include=${WORKER_FILE}`, "--include=carried"];
  const compiler = Deno.env.get("COMPILER") ?? Deno.execPath();
  await deno(compiler, ["compile", ...options, ENGINE_FLAGS, "-o", binary, "main.js"], program);
} finally {
  await removeIfExists(scratch);
}
const megabytes = Math.ceil((await Deno.stat(binary)).size / 1e6);
if (megabytes > SIZE_LIMIT_MB) throw new Error(`${binary} has ${megabytes} MB, above the limit of ${SIZE_LIMIT_MB}.`);
console.log(`Built ${binary} (${megabytes} MB).`);

/** Lays out the locked packages as a node_modules folder, which is what the bundler reads. */
async function installPackages(folder: string): Promise<string> {
  await Deno.mkdir(folder);
  for (const file of ["deno.json", "deno.lock"]) await Deno.copyFile(join(project, file), join(folder, file));
  await deno(Deno.execPath(), ["install", "--frozen", "--node-modules-dir=auto"], folder);
  return join(folder, "node_modules");
}

async function deno(executable: string, [command, ...args]: readonly string[], cwd: string): Promise<void> {
  const { success } = await new Deno.Command(executable, { args: [command, "--quiet", ...args], cwd }).spawn().status;
  if (!success) throw new Error(`deno ${command} failed.`);
}
