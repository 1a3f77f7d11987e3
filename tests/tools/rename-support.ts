import assert from "node:assert/strict";
import { rename } from "../../src/tools/rename/rename.ts";
import { siteOf } from "./search-support.ts";

const mapTexts = (files, map) => Object.fromEntries(Object.entries(files).map(([path, text]) => [path, map(text)]));

/**
 * In the files, «a» is to become the new name, «a|b» is to become `b`, and ‹a› is to be left and listed. All else must
 * stay, and go unlisted.
 */
export async function assertRenames(symbol, newName, marked, { file_path, moved = {} } = {}) {
  const unmarked = (text) => text.replace(/[‹›]/g, "");
  using site = await siteOf(mapTexts(marked, (text) => unmarked(text).replace(/«([^|»]*)[^»]*»/g, "$1")));
  const { text } = await rename.run({ symbol, new_name: newName, file_path }, site);
  const wanted = mapTexts(
    marked,
    (text) => unmarked(text).replace(/«[^|»]*(?:\|([^»]*))?»/g, (_, to) => to ?? newName),
  );
  for (const [path, content] of Object.entries(wanted)) assert.equal(site.copy.read(moved[path] ?? path), content);
  const doubts = Object.entries(marked).flatMap(([path, content]) =>
    content.split("\n").flatMap((line, at) => line.includes("‹") ? [`${moved[path] ?? path}:${at + 1}`] : [])
  );
  assert.deepEqual(listedIn(text.split("\n").slice(2)).sort(), doubts.sort());
  assert.deepEqual(Object.keys(moved).filter((path) => site.paths.includes(path)), []);
}

/** The `path:line` of each line in a listing. */
export function listedIn(lines) {
  let path;
  return lines.flatMap((line) => {
    const [, own, number] = /^(?:(\S+):| )(\d+): /.exec(line) ?? [];
    if (!number) path = line;
    return number ? [`${own ?? path}:${number}`] : [];
  });
}
