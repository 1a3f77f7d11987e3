// A patch as editors show one: each file's whole text, before and after.
import type { ToolCallContent, ToolCallLocation } from "@agentclientprotocol/sdk";
import { applyPatch, parsePatch } from "diff";
import { join } from "node:path";
import { verbatim } from "./markdown.ts";

export interface ShownPatch {
  readonly content: ToolCallContent[];
  readonly locations: ToolCallLocation[];
}

/** Call it before the patch is applied. A binary file, or one that the user has changed since, is shown as its patch. */
export function showPatch(repo: string, patch: string): ShownPatch {
  const files = patch.split(/(?<=\n)(?=diff --git )/).map((part): ShownPatch => {
    try {
      return showFile(repo, part) ?? { content: verbatim(part, "diff"), locations: [] };
    } catch {
      return { content: verbatim(part, "diff"), locations: [] };
    }
  });
  return { content: files.flatMap(({ content }) => content), locations: files.flatMap(({ locations }) => locations) };
}

function showFile(repo: string, part: string): ShownPatch | undefined {
  const [file] = parsePatch(part);
  if (file.isBinary || /^GIT binary patch$/m.test(part)) return undefined;
  const placeOf = (name = ""): string => join(repo, name.replace(/^[ab]\//, ""));
  const from = file.isCreate ? undefined : placeOf(file.oldFileName);
  const to = file.isDelete ? undefined : placeOf(file.newFileName);
  const oldText = from ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(from)) : null;
  const newText = applyPatch(oldText ?? "", file, { autoConvertLineEndings: false });
  if (newText === false) return undefined;
  const path = (to ?? from)!;
  const locations = [{ path, line: Math.max(1, file.hunks[0]?.newStart ?? 1) }];
  if (!from || !to || from === to) return { content: [{ type: "diff", path, oldText, newText }], locations };
  return {
    content: [{ type: "diff", path: from, oldText, newText: "" }, { type: "diff", path, oldText: null, newText }],
    locations,
  };
}
