import { Buffer, isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { structuredPatch } from "diff";
import { atomicWrite } from "../core/files.ts";
import { ensureStateDir } from "../core/locations.ts";
import type { RunContext } from "../core/run-context.ts";
import { type FileChange, isNewScript } from "./file-change.ts";
import { lstatOrUndefined } from "./inventory.ts";

const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BINARY_LINE_BYTES = 52;

/**
 * A patch that `git apply` takes. Call it before the changes are applied: it reads the modes of deleted files under
 * `root`.
 */
export function formatPatch(root: string, changes: readonly FileChange[]): string {
  const deleted = new Map(changes.filter(({ after }) => !after).map((change) => [change.path, change]));
  const moves = changes.map((change) => {
    const source = deleted.get(change.renamedFrom ?? "");
    if (source) deleted.delete(source.path);
    return { from: source?.path ?? change.path, change: { ...change, before: source?.before ?? change.before } };
  });
  return moves.filter(({ change }) => change.after || deleted.has(change.path))
    .map(({ from, change }) => formatFile(root, from, change)).join("");
}

/** Returns the absolute path of the saved patch. */
export async function keepPatch(run: RunContext, patch: string): Promise<string> {
  const path = join(await ensureStateDir(run.repo), "patches", `${run.taskId}.patch`);
  await atomicWrite(path, patch);
  return path;
}

function formatFile(root: string, from: string, change: FileChange): string {
  const { path, before, after } = change;
  const [oldName, newName] = [quote(`a/${from}`), quote(`b/${path}`)];
  const header = [`diff --git ${oldName} ${newName}\n`];
  if (!before) header.push(`new file mode ${isNewScript(change) ? "100755" : "100644"}\n`);
  if (!after) header.push(`deleted file mode ${gitMode(join(root, path))}\n`);
  if (from !== path) header.push(`rename from ${quote(from)}\nrename to ${quote(path)}\n`);
  const hunks = formatHunks(before, after);
  if (hunks.length === 0) return header.join("");
  // A patch is UTF-8 text, so lines in any other encoding can only travel in git's binary form.
  if (!isUtf8(hunks) || hunks.includes(0)) return header.join("") + formatBinary(before, after);
  const label = (name: string, content: Uint8Array | undefined): string =>
    !content ? "/dev/null" : name.includes(" ") ? `${name}\t` : name;
  return `${header.join("")}--- ${label(oldName, before)}\n+++ ${label(newName, after)}\n${hunks.toString()}`;
}

function formatHunks(before: Uint8Array | undefined, after: Uint8Array | undefined): Buffer {
  const bytewise = (content: Uint8Array | undefined): string => Buffer.from(content ?? []).toString("latin1");
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const { hunks } = structuredPatch("", "", bytewise(before), bytewise(after), "", "", { context: 3 });
  const texts = hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) =>
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join("\n")}\n`
  );
  return Buffer.from(texts.join(""), "latin1");
}

function formatBinary(before: Uint8Array | undefined, after: Uint8Array | undefined): string {
  const packed = deflateSync(after ?? new Uint8Array());
  const lines = [`index ${blobId(before)}..${blobId(after)}`, "GIT binary patch", `literal ${after?.length ?? 0}`];
  for (let at = 0; at < packed.length; at += BINARY_LINE_BYTES) {
    const bytes = packed.subarray(at, at + BINARY_LINE_BYTES);
    // The letters that follow the ten digits give the line's length.
    lines.push(BASE85[9 + bytes.length] + base85(bytes));
  }
  return `${lines.join("\n")}\n\n`;
}

function base85(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  let text = "";
  for (let at = 0; at < padded.length; at += 4) {
    for (let power = 4; power >= 0; power--) text += BASE85[Math.floor(padded.readUInt32BE(at) / 85 ** power) % 85];
  }
  return text;
}

function blobId(content: Uint8Array | undefined): string {
  return content ? createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex") : "0".repeat(40);
}

function gitMode(file: string): string {
  return (lstatOrUndefined(file)?.mode ?? 0) & 0o100 ? "100755" : "100644";
}

function quote(name: string): string {
  const escaped = name.replace(/["\\]/g, "\\$&")
    .replace(/[^ -~\u0080-\uffff]/g, (code) => `\\${code.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return escaped === name ? name : `"${escaped}"`;
}
