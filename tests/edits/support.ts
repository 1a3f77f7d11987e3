import assert from "node:assert/strict";
import { editsFromReply } from "../../src/edits/from-blocks.ts";
import { editsFromDefinitions } from "../../src/edits/from-definitions.ts";
import { partReasoning } from "../../src/models/reasoning.ts";
import { tempDir } from "../support/repo.ts";

export function block(path, search, replace) {
  const lines = (text) => text === "" ? "" : `${text}\n`;
  return `${path}\n<<<<<<< SEARCH\n${lines(search)}=======\n${lines(replace)}>>>>>>> REPLACE\n`;
}

export function scopeOf(root, paths, overrides = {}) {
  return { root, paths, shownPaths: paths, submodules: [], allowTestEdits: false, ...overrides };
}

export async function edit(files, reply, overrides = {}) {
  using folder = tempDir(files);
  return await editsFromReply(partReasoning(reply).text, scopeOf(folder.root, Object.keys(files), overrides));
}

/** Rewrites definitions of one file. Each pick is `[qualifiedName, reply, startLine]`. */
export async function rewrite(path, text, ...picks) {
  using folder = tempDir({ [path]: text });
  const rewrites = picks.map(([qualifiedName, code, startLine = 1]) => ({
    path,
    qualifiedName,
    code: partReasoning(code).text,
    startLine,
  }));
  return await editsFromDefinitions(rewrites, scopeOf(folder.root, [path]));
}

/** The new text of each changed file; undefined for a deleted one. */
export function written(outcome) {
  assert.equal(outcome.kind, "changes", outcome.feedback);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return Object.fromEntries(outcome.changes.map(({ path, after }) => [path, after && decoder.decode(after)]));
}

export function assertRefused(outcome, feedback, kind = "rejected") {
  assert.equal(outcome.kind, kind, outcome.feedback);
  assert.match(outcome.feedback, feedback);
}

/** From texts; undefined where the file is absent. */
export function changeOf(path, ...texts) {
  const [before, after] = texts.map((text) => text === undefined ? undefined : new TextEncoder().encode(text));
  return { path, before, after };
}
