// A map of the repository in any number of tokens: its main folders, its central files, and their top names.
import { count } from "../../core/format.ts";
import { compareText, plural } from "../../core/text.ts";
import { countTokens } from "../../core/tokens.ts";
import type { Repository } from "../evidence/repository.ts";
import { centralFiles, type WeighedFile } from "./central-files.ts";
import { type Folder, mainFolders } from "./folders.ts";
import { topNames } from "./top-names.ts";

export interface MapOrder {
  readonly tokens: number;
  /** Files that may matter to the task, best first. They take turns with the central ones. */
  readonly likely?: readonly string[];
  readonly exclude?: readonly string[];
}

interface Line {
  readonly path: string;
  readonly text: string;
}

const HEADING = "The repository holds:";
/** To list every source file, a map gives up names, and the last of these is what it keeps in any case. */
const NAMES_EACH: readonly number[] = [12, 6, 3];
const FOLDERS_SHARE = 0.25;
/** Hardly a line takes less, so this bounds how many outlines are read. */
const LEAST_LINE_TOKENS = 5;
const FOOTER_TOKENS = 10;

/** Every path is whole, so that a model can ask for it as it stands. "" where not even one line fits. */
export async function drawMap(repository: Repository, { tokens, likely = [], exclude }: MapOrder): Promise<string> {
  const all = centralFiles(repository, exclude);
  const files = inTurns(all, likely).slice(0, Math.max(0, Math.floor(tokens / LEAST_LINE_TOKENS)));
  const outlines = await repository.knowledge.outlines(
    files.filter(({ kind }) => kind !== "document").map(({ path }) => path),
  );
  const names = files.map(({ path }) => topNames(path, outlines.get(path)?.definitions ?? []));
  const linesWith = (most: number): Line[] =>
    files.map(({ path, kind }, i) => {
      const shown = names[i].slice(0, kind === "source" ? most : 0);
      return { path, text: shown.length > 0 ? `${printable(path)}: ${shown.join(", ")}` : printable(path) };
    });
  const folders = mainFolders(all).map(({ path, files }) => (
    { path, files, text: `${printable(path)} (${plural(files, "file")})` }
  ));
  const room = tokens - countTokens(HEADING) - FOOTER_TOKENS;
  const beside = firstWithin(folders, room * FOLDERS_SHARE);
  const left = room - tokensOf(beside);

  const lastSource = files.findLastIndex(({ kind }, i) => kind === "source" && names[i].length > 0);
  const most = NAMES_EACH.find((most) => tokensOf(linesWith(most).slice(0, lastSource + 1)) <= left);
  const listed = firstWithin(linesWith(most ?? NAMES_EACH.at(-1)!), left);
  // Lines can count for a little more together than apart.
  for (;; listed.pop()) {
    const text = render(listed, beside, all.length);
    if (countTokens(text) <= tokens) return text;
    if (listed.length === 0) return "";
  }
}

function inTurns(central: readonly WeighedFile[], likely: readonly string[]): WeighedFile[] {
  const turnOf = (path: string, place: number): number => {
    const rank = likely.indexOf(path);
    return rank < 0 ? place : Math.min(place, rank - 0.5);
  };
  return central.map((file, place) => ({ file, turn: turnOf(file.path, place) }))
    .sort((a, b) => a.turn - b.turn).map(({ file }) => file);
}

/** One line that is far too long does not end the list. */
function firstWithin<Kind extends Line>(lines: readonly Kind[], tokens: number): Kind[] {
  const kept: Kind[] = [];
  for (const line of lines) {
    if (tokens < LEAST_LINE_TOKENS) break;
    const size = tokensOf([line]);
    if (size > tokens) continue;
    kept.push(line);
    tokens -= size;
  }
  return kept;
}

function tokensOf(lines: readonly Line[]): number {
  return lines.reduce((sum, { text }) => sum + countTokens(`${text}\n`), 0);
}

/** A folder has a line only where it holds more than is listed. */
function render(files: readonly Line[], folders: readonly (Line & Folder)[], total: number): string {
  const partly = folders.filter((folder) =>
    files.filter(({ path }) => path.startsWith(folder.path)).length < folder.files
  );
  const lines = [...partly, ...files].sort((a, b) => compareText(a.path, b.path)).map(({ text }) => text);
  if (lines.length === 0) return "";
  const footer = files.length < total ? [`[${count(total - files.length)} more not listed]`] : [];
  return `${[HEADING, ...lines, ...footer].join("\n")}\n`;
}

function printable(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}
