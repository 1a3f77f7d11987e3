// Which files no model sees.
import { join } from "node:path";
import { decodeKnownText, NOT_TEXT } from "../core/decode.ts";
import { messageOf, StateError } from "../core/errors.ts";
import { exists } from "../core/files.ts";
import { isSecretPath } from "../core/path-kinds.ts";

export const IGNORE_FILE: string = ".craignore";

export type PathTest = (path: string) => boolean;

/** Tells the repository's files of which no model sees a line. */
export async function withheldPaths(repo: string): Promise<PathTest> {
  const isIgnored = await ignoredPaths(repo);
  return (path) => isSecretPath(path) || (isIgnored?.(path) ?? false);
}

/** The rules of `.craignore`; undefined if there is no such file. A folder is asked for with a final slash. */
export async function ignoredPaths(repo: string): Promise<PathTest | undefined> {
  const path = join(repo, IGNORE_FILE);
  // Going on without the rules would show what the user meant to keep out.
  const refuse = (cause: unknown): never => {
    throw new StateError(`Could not read ${path}: ${messageOf(cause)}`, { hint: "Make it a readable text file." });
  };
  if (!await exists(path).catch(refuse)) return undefined;
  if (!(await Deno.stat(path).catch(refuse)).isFile) refuse("it is not a file");
  const text = decodeKnownText(await Deno.readFile(path).catch(refuse))?.text ?? refuse(NOT_TEXT);
  const { default: ignore } = await import("ignore");
  const rules = ignore({ allowRelativePaths: true }).add(text.split(/\r\n|\r|\n/));
  return (candidate) => candidate !== "" && rules.ignores(candidate);
}
