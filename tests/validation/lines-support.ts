import assert from "node:assert/strict";
import { watchLines } from "../../src/validation/lines/watch.ts";
import { tempDir } from "../support/repo.ts";

export const bytes = (text) => typeof text === "string" ? new TextEncoder().encode(text) : text;

/** Watches `patch` while `command` runs, which has to pass. */
export async function evidenceOf(patch, command, { files = {}, code = patch } = {}) {
  using folder = tempDir({ "a $b/é/.git/description": "" });
  const root = folder.path("a $b/é");
  const write = (path, content) => folder.write({ [`a $b/é/${path}`]: content });
  using watch = await watchLines(root, patch, code);
  for (const [path, content] of Object.entries(files)) write(path, content);
  for (const { path, after } of watch.changes) if (after) write(path, after);
  const env = { NO_COLOR: "1", CARGO_TARGET_DIR: "target" };
  const run = await new Deno.Command("sh", { args: ["-c", `(${command}) 2>&1`], cwd: root, env }).output();
  const output = new TextDecoder().decode(run.stdout);
  assert.ok(run.success, output);
  output.split("\n").forEach(watch.hear);
  return await watch.read();
}

/**
 * Each line of `listing` starts with a sign. `+` is an added line that runs, `!` one that does not, and `?` one that is
 * not listed. `-` is a removed line, and a space one that stays; `=` and `#` stay too, and stand for a removal that is
 * and is not reached.
 */
export function listed(path, listing, encode = bytes) {
  const lines = listing.replace(/^\n/, "").split("\n");
  const text = (kept) => encode(kept.map((line) => line.slice(1)).join("\n"));
  const after = lines.filter((line) => line[0] !== "-");
  const numbers = (signs) => {
    const lines = after.flatMap((line, index) => line && signs.includes(line[0]) ? [index + 1] : []);
    return lines.length > 0 ? [{ path, lines }] : [];
  };
  const change = { path, before: text(lines.filter((line) => !/^[+!?]/.test(line))), after: text(after) };
  return { change, reached: numbers("+="), unreached: numbers("!#") };
}

export async function check(path, listing, command, { unknown = false, encode, files } = {}) {
  const { change, reached, unreached } = listed(path, listing, encode);
  const expected = { reached, unreached, notExecutable: [], unknown: unknown ? [path] : [] };
  assert.deepEqual(await evidenceOf([change], command, { files }), expected);
}
