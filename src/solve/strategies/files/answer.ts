// A reply that gives edits in a form of its own choice: SEARCH/REPLACE blocks, a diff, or new files under their names.
import { CLOSING, FENCE, OPENING } from "../../../core/edit-markers.ts";
import type { Draft } from "../../../edits/draft.ts";
import { create, editReply } from "../../../edits/from-blocks.ts";
import { pathInHeading } from "../../../edits/match/path-names.ts";
import { editOutcome } from "../../../edits/outcome.ts";
import { isBlank } from "../../../edits/text/indentation.ts";
import { mentions } from "../../../edits/text/source.ts";
import type { EditChanges, EditOutcome, EditScope } from "../../../edits/types.ts";
import type { RefinementRequest } from "../../../retrieval/types.ts";
import { fileMeant, isProse, stemOf } from "./file-names.ts";

export interface Answer {
  readonly files: readonly { readonly path: string; readonly lines: readonly string[] }[];
  /** The reply without those. */
  readonly rest: string;
  readonly hasBlocks: boolean;
  /** Whether it gives a new file at all, if only as an example. */
  readonly showsFile: boolean;
}

const DIFF_HEAD = /^--- \S.*\r?\n\+\+\+ \S/m;
export const NAMING_COMMENT: RegExp = /^(?:#|\/\/|<!--) *(\S+)(?: -->)?$/;

/** The fenced text of a file that exists is never taken for all of it, since it is mostly an excerpt. */
export function readAnswer(reply: string, { paths, task = "" }: EditScope): Answer {
  const lines = reply.split(/\r?\n/);
  const found: { path: string; lines: string[]; from: number; to: number }[] = [];
  for (let at = 0, depth = 0; at < lines.length; at++) {
    depth += OPENING.test(lines[at]) ? 1 : CLOSING.test(lines[at]) ? -1 : 0;
    if (depth > 0 || !FENCE.test(lines[at])) continue;
    const above = lines.findLastIndex((line, index) => index < at && !isBlank(line));
    const onFence = lines[at].replace(FENCE, "").replace(/^[\w+#]+([: ]+(title=)?|$)/, "");
    const headings = [onFence, NAMING_COMMENT.exec(lines[at + 1] ?? "")?.[1] ?? "", lines[above] ?? ""];
    const named = headings.map((heading) => fileMeant(pathInHeading(heading.trim(), paths) ?? "", paths));
    const file = named.find(Boolean);
    const end = closingFence(lines, at, file?.path ?? "") ?? lines.length;
    const body = lines.slice(at + 1, end);
    if (file?.isNew && !holdsBlocks(body.join("\n"))) {
      found.push({ path: file.path, lines: named[1] ? body.slice(1) : body, from: named[2] ? above : at, to: end });
    }
    at = end;
  }
  const without = (taken: typeof found): string =>
    lines.filter((_, at) => !taken.some(({ from, to }) => from <= at && at <= to)).join("\n");
  // Beside other edits, a file that nothing refers to is an example.
  const others = without(found);
  const edits = [task, ...others.match(/^\s*(```|<{4})[^]*?^\s*(```|>{4})/gm) ?? []].join("\n").toLowerCase();
  const isAlone = !holdsBlocks(others) && !others.includes("```");
  const files = found.filter(({ path }) => isAlone || mentions(edits, stemOf(path)));
  return { files, rest: without(files), hasBlocks: holdsBlocks(others), showsFile: found.length > 0 };
}

export function holdsBlocks(text: string): boolean {
  return DIFF_HEAD.test(text) || text.split(/\r?\n/).some((line) => OPENING.test(line));
}

/** A document has fences of its own, and a model may close the outer one with as few backticks as those. */
export function closingFence(lines: readonly string[], opening: number, path: string): number | undefined {
  const mark = FENCE.exec(lines[opening])![1];
  const fences = [...lines.keys()].filter((at) => at > opening && FENCE.test(lines[at]));
  const isBare = (at: number): boolean => /^(`+|~+)$/.test(lines[at].trim());
  const proper = fences.find((at) => isBare(at) && lines[at].trim().startsWith(mark));
  if (!isProse(path) || (mark.length > 3 && proper !== undefined)) return proper;
  return fences.findLast((at, before) => before % 2 === 0 && isBare(at));
}

export async function applyAnswer(draft: Draft, answer: Answer): Promise<RefinementRequest | undefined> {
  for (const { path, lines } of answer.files) await create(draft, path, lines, true);
  if (answer.hasBlocks || answer.files.length === 0) return await editReply(draft, answer.rest);
}

/** What comes of one more edit after `base`, as a whole. */
export function onTopOf(
  base: EditChanges | undefined,
  scope: EditScope,
  edit: (draft: Draft) => Promise<RefinementRequest | undefined>,
): Promise<EditOutcome> {
  return editOutcome(scope, async (draft) => {
    if (base) await include(draft, base);
    return await edit(draft);
  });
}

export async function include(draft: Draft, { changes, notes }: EditChanges): Promise<undefined> {
  for (const change of changes) await draft.put(change);
  for (const note of notes) draft.notes.add(note);
}
