import { FENCE } from "../core/edit-markers.ts";
import { isNotebook } from "../languages/notebook.ts";
import { isCode, languageOf } from "../languages/registry.ts";
import type { RefinementRequest } from "../retrieval/types.ts";
import type { Draft } from "./draft.ts";
import { checkNoPlaceholder } from "./guard/placeholders.ts";
import { checkNoStrayDivider, chooseSplit, splitsOf } from "./match/block-splitting.ts";
import { isCopyOf, occursIn } from "./match/matching.ts";
import {
  checkNewName,
  checkNoInventedFolder,
  narrowByText,
  notFound,
  pathInHeading,
  readMeantFile,
} from "./match/path-names.ts";
import { applyReplacement, type Replacement } from "./match/replacement.ts";
import { existingName, newName, renamedTo } from "./match/respelt-paths.ts";
import { editNotebook } from "./match/cell-edits.ts";
import { searchableLines } from "./text/notebook.ts";
import { editOutcome } from "./outcome.ts";
import { findContextRequest } from "./parse/context-request.ts";
import type { Block, Hunk, Operation } from "./parse/operations.ts";
import { BLOCK_FORM, malformed, parseOperations } from "./parse/parse-reply.ts";
import { Refusal } from "./refusal.ts";
import { isBlank } from "./text/indentation.ts";
import { type TextFile, textsOf, withFinalNewline } from "./text/text-file.ts";
import type { EditOutcome, EditScope } from "./types.ts";

export const SEARCH_REPLACE_INSTRUCTIONS: string = `Write each edit as the file's path on a line of its own, then:
${BLOCK_FORM}
SEARCH must match one place only; keep it short. Write the new lines in full, never "..." for code that stays.
To create a file, leave SEARCH empty. To delete or rename one, write one line:
DELETE old/file.txt
RENAME old/file.txt -> new/file.txt`;

/** The changes that a reply's SEARCH/REPLACE blocks, diffs and commands ask for: all of them, or none. */
export function editsFromReply(reply: string, scope: EditScope): Promise<EditOutcome> {
  return editOutcome(scope, (draft) => editReply(draft, reply));
}

/** Writes a reply's edits to the draft, or returns its request for more context. */
export async function editReply(draft: Draft, reply: string): Promise<RefinementRequest | undefined> {
  const lines = reply.split(/\r?\n/);
  const operations = parseOperations(lines);
  if (operations.length === 0) {
    const request = findContextRequest(lines.join("\n"));
    if (request) return request;
    throw malformed("The reply holds no edit.");
  }
  const done = new Set<string>();
  let path: string | undefined;
  for (const [at, operation] of operations.entries()) {
    const work = operation.kind === "block" ? performBlock(draft, operation, done, path) : perform(draft, operation);
    path = await work.catch((error: unknown) => {
      if (!(error instanceof Refusal) || operations.length === 1) throw error;
      const failed = `Edit ${at + 1} of ${operations.length} failed, so none was made.`;
      throw new Refusal(`${failed} ${error.message}`, error.kind);
    });
  }
}

/** Returns the path that a following block without a heading goes on with. */
async function perform(draft: Draft, operation: Exclude<Operation, Block>): Promise<string | undefined> {
  if (operation.kind === "hunk") return await performHunk(draft, operation);
  if (operation.kind === "create") {
    if (operation.isExecutable) draft.notes.add(`${operation.path}: not made executable, though the diff asks for it.`);
    return await create(draft, operation.path, operation.lines, operation.finalNewline);
  }
  const path = await existingName(draft, operation.path);
  if (!await draft.has(path)) throw notFound(draft, path);
  if (operation.kind === "delete") {
    if (operation.lines) checkHolds(await draft.read(path), operation.lines);
    return void await draft.remove(path);
  }
  const to = renamedTo(draft, path, operation.path, operation.to);
  checkNoInventedFolder(draft, to);
  await draft.rename(path, to);
  return to;
}

/** A diff that lists other lines than the file's may mean another file, or only a part of this one. */
function checkHolds(file: TextFile, removed: readonly string[]): void {
  const [real, listed] = [textsOf(file), removed].map((lines) => lines.filter((line) => !isBlank(line)));
  if (real.length === listed.length && real.every((line, at) => isCopyOf(line, listed[at]))) return;
  throw new Refusal(
    `The diff deletes ${file.path}, but its lines are not the file's. ` +
      `To remove some lines, name the file after +++. To delete it all, write: DELETE ${file.path}`,
  );
}

/** `done` holds the blocks applied so far. A reply may sum up by repeating one, which would double what it adds. */
async function performBlock(draft: Draft, block: Block, done: Set<string>, previous?: string): Promise<string> {
  const splits = splitsOf(block.body);
  const named = block.headings.map((heading) => pathInHeading(heading, draft.paths())).find(Boolean);
  if (splits[0].search.every(isBlank) && (splits.length === 1 || !named || !await draft.has(named))) {
    if (!named) throw malformed("An edit with an empty SEARCH names no file to create.");
    checkNoStrayDivider(named, splits[0]);
    return await create(draft, named, splits[0].replace, true);
  }
  const name = named ?? (block.headings.length === 0 ? previous : undefined) ?? await onlyShownFile(draft, splits);
  const file = await readMeantFile(draft, name, splits);
  const key = [file.path, ...block.body].join("\n");
  const lines = searchableLines(file);
  const isRepeat = done.has(key) && splits.some(({ replace }) => occursIn(lines, replace));
  if (isRepeat) draft.notes.add(`${file.path}: a repeated edit was made once.`);
  else draft.write(applyEdit(file, chooseSplit(file.path, lines, splits), draft.notes));
  done.add(key);
  return file.path;
}

export function applyEdit(file: TextFile, edit: Replacement, notes: Set<string>): TextFile {
  return isNotebook(file.path) ? editNotebook(file, edit, notes) : applyReplacement(file, edit, notes);
}

async function onlyShownFile(draft: Draft, edits: readonly Replacement[]): Promise<string> {
  const fitting = await narrowByText(draft, draft.scope.shownPaths, edits);
  if (fitting.length !== 1) throw malformed("An edit names no file.");
  draft.notes.add(`Resolved an edit without a path to ${fitting[0]}.`);
  return fitting[0];
}

async function performHunk(draft: Draft, hunk: Hunk): Promise<string> {
  if (hunk.search.length === 0 && !hunk.start && !await draft.has(hunk.path)) {
    return await create(draft, hunk.path, hunk.replace, hunk.finalNewline ?? true);
  }
  const file = await readMeantFile(draft, hunk.path, [hunk]);
  const edited = applyEdit(file, hunk, draft.notes);
  draft.write(hunk.finalNewline === undefined ? edited : withFinalNewline(edited, hunk.finalNewline));
  return file.path;
}

export async function create(
  draft: Draft,
  written: string,
  lines: readonly string[],
  finalNewline: boolean,
): Promise<string> {
  const name = await newName(draft, written);
  await checkNewName(draft, name);
  await draft.create(name, lines.every(isBlank) ? [] : lines, finalNewline);
  checkNoPlaceholder(name, [], lines);
  checkNotFenced(name, lines);
  return name;
}

/** The syntax guard misses this: most such files have no grammar, and JavaScript reads a fence as a template. */
function checkNotFenced(path: string, lines: readonly string[]): void {
  const filled = lines.filter((line) => !isBlank(line));
  const holdsCode = isCode(languageOf(path)) || /\.(sh|bash|ya?ml|ini|cfg|s?css|html|xml|sql)$|[a-z]file$/.test(path);
  if (holdsCode && filled.length > 1 && FENCE.test(filled[0]) && FENCE.test(filled.at(-1)!)) {
    throw new Refusal(`The fence around the new text would become part of ${path}. Leave it out.`);
  }
}
