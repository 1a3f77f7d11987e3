import { join } from "node:path";
import { decodeText } from "../core/decode.ts";
import { size } from "../core/format.ts";
import { paragraphs, section } from "../core/prompt-text.ts";
import { plural, splitLines } from "../core/text.ts";
import { countTokens, truncateToTokens } from "../core/tokens.ts";
import { Refusal } from "../edits/refusal.ts";
import { cutMiddle } from "../exec/lines.ts";
import { isTooLarge } from "../knowledge/indexing/limits.ts";
import { ParseTimeout } from "../languages/extract.ts";
import { factsOfFile } from "../languages/notebook-facts.ts";
import { textToShow } from "../languages/notebook.ts";
import { type Definition, isFunction } from "../languages/types.ts";
import { entriesOf, listWithin } from "./listing.ts";
import { readablePlace } from "./locate.ts";
import type { Answer, Site, Tool } from "./tool.ts";

type Request = { file_path: string; offset?: number; limit?: number };

const MAX_BYTES = 5_000_000;
const MAX_LINE_CHARS = 500;
const OUTLINE_SHARE = 0.6;
/** For the heading and the line that says where to resume. */
const FRAME_TOKENS = 60;

export const read: Tool<Site, Request> = {
  name: "Read",
  description: "Show a file, or limit lines from line offset.",
  aliases: ["read_file", "view", "view_file", "open", "open_file", "cat", "ls", "list_dir", "list_directory"],
  parameters: {
    file_path: { type: "string", aliases: ["path", "file", "filename", "absolute_path", "target_file"] },
    offset: { type: "integer", isOptional: true, aliases: ["start_line", "line_start", "start", "line"] },
    limit: { type: "integer", isOptional: true, aliases: ["lines", "max_lines", "num_lines"] },
  },
  async run(request, site): Promise<Answer> {
    const { path, info } = await readablePlace(request.file_path || ".", site);
    if (info.isDirectory) return listFolder(path, site);
    if (info.size > MAX_BYTES && isTooLarge(path, info.size)) {
      throw new Refusal(`${path} has ${size(info.size)}, which is too much to read.`);
    }
    const saved = decodeText(await Deno.readFile(join(site.root, path)))?.text;
    if (saved === undefined) throw new Refusal(`${path} is not a text file.`);
    return await show(path, saved, request, site);
  },
};

function listFolder(path: string, { paths, room }: Site): Answer {
  const entries = entriesOf(path, paths);
  const text = listWithin(entries, room, "Use Glob to pick some.") || `${path} holds no file of the repository's.`;
  return { text, summary: `a folder of ${plural(entries.length, "entry", "entries")}` };
}

export function numbered(lines: readonly string[], first: number): string[] {
  return lines.map((line, at) => `${first + at}|${line}`);
}

/** Lines that may be edited come without numbers beside them, since a model copies what it is shown. */
async function show(path: string, saved: string, request: Request, site: Site): Promise<Answer> {
  const lines = splitLines(textToShow(path, saved));
  if (lines.length === 0) return { text: `${path} is empty.`, summary: "empty" };
  const { offset = 1, limit } = request;
  const start = offset < 0 ? Math.max(1, lines.length + offset + 1) : Math.max(1, offset);
  if (start > lines.length) throw new Refusal(`${path} has only ${plural(lines.length, "line")}.`);
  const room = site.room - FRAME_TOKENS;
  const part = lines.slice(start - 1, start - 1 + Math.min(room, limit && limit > 0 ? limit : Infinity))
    .map((line) =>
      `${
        cutMiddle(
          line.length > MAX_LINE_CHARS ? site.run.gate?.clean(line) ?? line : line,
          Math.min(MAX_LINE_CHARS, room),
        )
      }\n`
    );
  const wanted = site.numbersLines ? numbered(part, start) : part;
  const isLong = start === 1 && !limit && (wanted.length < lines.length || countTokens(wanted.join("")) > room);
  const outline = isLong ? await outlineOf(path, saved, room * OUTLINE_SHARE) : "";
  const body = truncateToTokens(wanted.join(""), room - countTokens(outline)) || wanted[0];
  const end = start + body.split("\n").length - 2;
  site.noteShown(path, [start, end], lines.length);
  const isWhole = start === 1 && end === lines.length;
  const summary = isWhole ? plural(end, "line") : `lines ${start}-${end} of ${lines.length}`;
  const resume = end < lines.length ? `[Read on with offset ${end + 1}.]` : "";
  return { text: paragraphs(`==> ${path} (${summary}) <==\n${body}${resume}`, outline), summary };
}

async function outlineOf(path: string, saved: string, room: number): Promise<string> {
  const { definitions } = await factsOfFile(path, saved).catch((error) => {
    if (error instanceof ParseTimeout) return { definitions: [] as Definition[] };
    throw error;
  });
  const entry = ({ startLine, endLine, qualifiedName }: Definition): string =>
    `${startLine}-${endLine} ${qualifiedName}`;
  const all = definitions.filter(({ kind, parent }) => kind !== "window" && !isFunction(definitions[parent]));
  const whole = all.map(entry).join("\n");
  const outermost = all.filter(({ parent }) => parent < 0).map(entry);
  const fitting = countTokens(whole) <= room ? whole : listWithin(outermost, room, "Find one with Search.");
  return section("Its outline, by line:", fitting);
}
