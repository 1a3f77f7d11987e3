import { join } from "node:path";
import { decodeText } from "../../core/decode.ts";
import { ifExists } from "../../core/files.ts";
import { isSecretPath } from "../../core/path-kinds.ts";
import { splitLines } from "../../core/text.ts";
import { indentOf } from "../../edits/text/indentation.ts";
import { isNotebook, textToShow } from "../../languages/notebook.ts";

const MAX_FILE_BYTES = 4 << 20;

/** The lines of a file that may be quoted in a prompt: none for a link, a secret, or what is not text. */
export async function sourceLines(root: string, path: string): Promise<string[]> {
  const info = isSecretPath(path) ? undefined : await ifExists(Deno.lstat(join(root, path)));
  if (!info?.isFile || (info.size > MAX_FILE_BYTES && !isNotebook(path))) return [];
  return splitLines(textToShow(path, decodeText(await Deno.readFile(join(root, path)))?.text ?? ""));
}

/** What the first code block of a reply holds, closed or not; without one, the reply. */
export function codeIn(reply: string): string {
  return /^(`{3,}).*\n([^]*?)(?:\n\1|$(?![^]))/m.exec(reply)?.[2] ?? reply;
}

/** Takes the first line's indentation off every line that has it. */
export function dedent(lines: readonly string[]): string {
  const margin = indentOf(lines[0] ?? "");
  return lines.map((line) => line.startsWith(margin) ? line.slice(margin.length) : line).join("\n");
}
