import { messageOf } from "../core/errors.ts";
import { flatten, isTable, type ParsedFile, type Problem } from "./entries.ts";

/** `32k` and `32_768` are no JSON, but leave no doubt. */
const BARE_COUNT = /(":\s*)(\d+[kK]|\d+(?:_\d+)+)(?=\s*([,}]|$))/g;
const COMMENT = /^((?:[^"/]|"[^"]*")*)\/\/.*/;
const TRAILING_COMMA = /,(?=\s*\})/g;

/** Reads a small JSON object. JSON.parse keeps no positions, so each key is looked up in the text. */
export function readJson(source: readonly string[]): ParsedFile {
  const lines = source.map((line) => line.replace(BARE_COUNT, '$1"$2"').replace(COMMENT, "$1"))
    .join("\n").replace(TRAILING_COMMA, "").split("\n");
  let value: unknown;
  try {
    value = JSON.parse(lines.join("\n"));
  } catch (error) {
    return { entries: [], problems: [syntaxProblem(lines, error)] };
  }
  if (!isTable(value)) return { entries: [], problems: [{ line: 1, message: "the JSON must be one object" }] };
  // A key that stands twice yields two entries, which the reader of entries refuses; JSON.parse keeps the last.
  const entries = flatten(value, [], 1).flatMap((entry) => {
    const places = linesOfKey(lines, entry.path.at(-1)!);
    return places.length === 0 ? [entry] : places.map((line) => ({ ...entry, line }));
  });
  return { entries, problems: [] };
}

function linesOfKey(lines: readonly string[], key: string): number[] {
  return lines.flatMap((line, index) =>
    line.split(JSON.stringify(key)).slice(1).filter((rest) => /^\s*:/.test(rest)).map(() => index + 1)
  );
}

function syntaxProblem(lines: readonly string[], error: unknown): Problem {
  const index = lines.findIndex((_, last) => breaksBeforeItsEnd(lines.slice(0, last + 1).join("\n")));
  const cause = messageOf(error).replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, "");
  if (index < 0) return { line: lines.length, message: `this is not JSON: ${cause}` };
  return { line: index + 1, message: `this is not JSON (${cause}): ${lines[index].trim().slice(0, 80)}` };
}

function breaksBeforeItsEnd(text: string): boolean {
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error));
    return position ? Number(position[1]) < text.length : !messageOf(error).includes("end of JSON input");
  }
}
