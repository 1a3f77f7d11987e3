// Holds the manual to the code.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { COMMON_FLAGS } from "../src/cli/command.ts";
import { COMMANDS } from "../src/cli/command-list.ts";
import { flagOf } from "../src/config/settings.ts";
import { QUERY_TOOLS } from "../src/mcp/tools.ts";
import { runProgram } from "./support/cli.ts";
import { tempDir } from "./support/repo.ts";

const ROOT = new URL("../", import.meta.url);
const PAGES = readdirSync(new URL("docs", ROOT)).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`);
const read = (path) => Deno.readTextFileSync(new URL(path, ROOT));
const codeIn = (text) => Array.from(text.replace(/\([^)]*\)/g, "").matchAll(/`([^`]+)`/g), ([, code]) => code);

/** The cells of each row whose first cell is code, from a heading to the next of its level. */
function rowsUnder(path, heading) {
  const section = read(path).split(`\n## ${heading}\n`)[1].split("\n## ")[0];
  return section.split("\n").filter((line) => line.startsWith("| `")).map((line) => line.split("|").slice(1));
}

Deno.test("scripting.md lists exactly the events and their fields", async () => {
  const documented = rowsUnder("docs/scripting.md", "Events").flatMap(([types, fields]) =>
    codeIn(types).map((type) => `  "${type}": { ${codeIn(fields).map((field) => `${field}: true`).join(", ")} },`)
  );
  // Events exist only as types, so the compiler compares: it refuses both a missing key and an unknown one.
  using folder = tempDir({
    "documented.ts": [
      `import type { CraEvent } from "${new URL("src/core/events.ts", ROOT)}";`,
      'export const documented: { [E in CraEvent as E["type"]]: Record<Exclude<keyof E, "type">, true> } = {',
      ...documented,
      "};",
    ].join("\n"),
  });
  const check = [Deno.execPath(), "check", "--quiet", "--config", "deno.json", folder.path("documented.ts")];
  const { code, stderr } = await runProgram({ root: ROOT }, check, { env: { NO_COLOR: "1" } });
  assert.equal(code, 0, stderr);
});

Deno.test("commands.md has a section for every command, and names every flag that is no setting", async () => {
  const page = read("docs/commands.md");
  const headings = page.match(/^## .*/gm).join("\n");
  const absent = Object.keys(COMMON_FLAGS).map(flagOf).filter((flag) => !page.includes(flag));
  for (const [name, { load }] of Object.entries(COMMANDS)) {
    if (!headings.includes(`\`cra ${name}`)) absent.push(name);
    absent.push(...Object.keys((await load()).command.flags).map(flagOf).filter((flag) => !page.includes(flag)));
  }
  assert.deepEqual([...new Set(absent)], []);
});

Deno.test("mcp.md lists exactly the tools", () => {
  const documented = rowsUnder("docs/mcp.md", "Tools").flatMap(([names]) => codeIn(names));
  assert.deepEqual(documented, ["retrieve", ...Object.keys(QUERY_TOOLS)]);
});

Deno.test("every link between the pages leads somewhere", () => {
  const anchorsOf = (page) =>
    read(page).match(/(?<=^#+ ).*/gm).map((title) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
  const broken = ["README.md", ...PAGES].flatMap((page) =>
    (read(page).replace(/^```[^]*?^```|`[^`\n]*`/gm, "").match(/(?<=\]\()(?!\w+:)[^)\s]+(?=\))/g) ?? []).filter(
      (link) => {
        const target = new URL(link, new URL(page, ROOT));
        return !existsSync(target) || (target.hash && !anchorsOf(target).includes(target.hash.slice(1)));
      },
    ).map((link) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});
