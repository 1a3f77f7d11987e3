import { isAbsolute, join, relative, sep } from "node:path";
import { type ContextResult, loadContext } from "../core/context-result.ts";
import { decodeText } from "../core/decode.ts";
import { ContextError } from "../core/errors.ts";
import { ifExists } from "../core/files.ts";
import type { RunContext } from "../core/run-context.ts";
import { type PathTest, withheldPaths } from "../secrets/withheld.ts";

/** Projects often keep the same notes under several of these names, so only the first that loads is used. */
const NOTE_FILES: readonly string[] = [
  "AGENTS.md",
  "CLAUDE.md",
  "CONVENTIONS.md",
  ".github/copilot-instructions.md",
  ".cursorrules",
];
const MAX_NOTE_BYTES = 1 << 20;

/** What the project tells coding agents, or "". Notes that cannot be read are a warning, never the end of a run. */
export async function loadProjectNotes(run: RunContext): Promise<string> {
  const isWithheld = await withheldPaths(run.repo);
  for (const name of NOTE_FILES) {
    const result: ContextResult = await loadContext(name, () => readNotes(run, name, isWithheld));
    if (result.status === "loaded") return result.content.trim();
    if (result.status === "failed") {
      run.emit({ type: "warning", message: `${result.error.message} Going on without these project notes.` });
    }
  }
  return "";
}

async function readNotes({ repo, emit }: RunContext, name: string, isWithheld: PathTest): Promise<string | undefined> {
  const target = await ifExists(Deno.realPath(join(repo, name)));
  if (target === undefined) return undefined;
  const inside = relative(repo, target).split(sep).join("/");
  if (inside.startsWith("../") || isAbsolute(inside)) {
    throw new ContextError(`${name} links to a file outside the repository.`);
  }
  if (inside !== name && !/\.(md|mdc|txt|rst)$/i.test(inside)) {
    throw new ContextError(`${name} links to ${inside}, which is not a document.`);
  }
  if (isWithheld(name) || isWithheld(inside)) {
    return void emit({ type: "notice", message: `Withheld from models and logs: the project notes in ${name}.` });
  }
  const { isFile, size } = await Deno.stat(target);
  const decoded = isFile && size <= MAX_NOTE_BYTES ? decodeText(await Deno.readFile(target)) : undefined;
  if (!decoded) throw new ContextError(`${name} is not a text file of at most 1 MB.`);
  return decoded.text;
}
