// Reads one file's part of a unified diff. Models miscount lines, so a hunk is placed by its text.
import { abridge, Refusal } from "../refusal.ts";
import { isBlank } from "../text/indentation.ts";
import type { Hunk, Operation, Parsed } from "./operations.ts";

const NO_FILE: string = "/dev/null";
const GIT_HEADER =
  /^(index |(new|deleted) file mode |(old|new) mode |(dis)?similarity |(rename|copy) |Binary |GIT binary)/;
const UNSUPPORTED = /^((old|new) mode|copy from|Binary|GIT binary|new file mode 1[26]0000)/;
const BOUNDARY = /^(@@|diff --git |`{3,}|~{3,}|<{4,} *SEARCH|DELETE |RENAME )/;
/** An added or removed line, as opposed to a bullet, a rule or a flag in prose. */
const CHANGE = /^(\+|-(?!-))(?!$| \S| {3}\S)/;
/** Prose, or a change to a line with an indentation of one, other than that of a block comment. */
const BULLET = /^[-+] (\*\*|[^\s*])/;

export function parseDiff(lines: readonly string[], start: number): Parsed | undefined {
  const header = parseHeader(lines, start);
  if (!header) return undefined;
  const { from, to, isExecutable } = header;
  const hunks: Hunk[] = [];
  let { next } = header;
  let growth = 0;
  let statedSize = 0;
  for (let at = next; lines[at]?.startsWith("@@") || lines[at] === ""; at = Math.max(at + 1, next)) {
    if (lines[at] === "") continue;
    next = hunkEnd(lines, at);
    const hunk = parseHunk(to, lines.slice(at, next), growth);
    checkNoBullet(lines, at, next, hunk);
    growth += hunk.replace.length - hunk.search.length;
    statedSize += countsOf(lines[at])[1];
    hunks.push(hunk);
  }
  if (to === NO_FILE) {
    if (hunks.some((hunk) => !hunk.replace.every(isBlank))) {
      throw new Refusal(`The diff deletes ${abridge(from)}, yet keeps or adds lines. To edit it, name it after +++.`);
    }
    const removed = hunks.length > 0 ? hunks.flatMap((hunk) => hunk.search) : undefined;
    return { operations: [{ kind: "delete", path: from, lines: removed }], next };
  }
  if (from === NO_FILE) {
    const content = hunks.flatMap((hunk) => hunk.replace);
    const following = lines[next] ?? "";
    const goesOn = !isBlank(following) && !BOUNDARY.test(following) && !namesFiles(lines, next);
    if (goesOn && content.length < statedSize) throw outsideHunk(following);
    const finalNewline = hunks.at(-1)?.finalNewline ?? true;
    return { operations: [{ kind: "create", path: to, lines: content, finalNewline, isExecutable }], next };
  }
  const rename: Operation[] = header.renames ? [{ kind: "rename", path: from, to }] : [];
  if (hunks.length + rename.length === 0) throw new Refusal(`The diff of ${abridge(to)} has no @@ hunk.`, "malformed");
  return { operations: [...rename, ...hunks], next };
}

/** Refuses a line that would pass for prose, so that the rest of a diff would be applied without it. */
export function checkNoStrayDiffLine(line: string, followsDiff: boolean): void {
  if (followsDiff && CHANGE.test(line.trimEnd())) throw outsideHunk(line);
  if (/^new (mode |file mode (?!100644))\d{6}\s*$/.test(line)) throw notText(line);
}

function notText(line: string): Refusal {
  return new Refusal(`A diff can change only text, not "${abridge(line)}".`);
}

/** Only a fence or the header's counts tell a hunk's last lines from a list below it. */
function checkNoBullet(lines: readonly string[], start: number, end: number, { search, replace }: Hunk): void {
  const body = lines.slice(start + 1, end);
  const first = body.findLastIndex((line) => !BULLET.test(line)) + 1;
  const [oldSize, newSize] = countsOf(lines[start]);
  const isCounted = search.length === oldSize && replace.length === newSize;
  const isFenced = lines.slice(0, start).filter((line) => /^(```|~~~)/.test(line)).length % 2 === 1;
  if (first === body.length || isCounted || isFenced) return;
  // Some models put a space after every mark.
  if (BULLET.test(body.find((line) => /^[-+]/.test(line))!) && body[first - 1] !== "") return;
  throw new Refusal(
    `This line may be a change or a remark: ${abridge(body[first])}\nPut the diff in a fence, and remarks outside it.`,
    "malformed",
  );
}

function outsideHunk(line: string): Refusal {
  return new Refusal(
    `This line is outside every hunk of the diff: ${abridge(line)}\n` +
      "Start each hunk with @@, and each of its lines with a space, + or -.",
    "malformed",
  );
}

interface Header {
  readonly from: string;
  readonly to: string;
  readonly renames: boolean;
  readonly isExecutable: boolean;
  readonly next: number;
}

function parseHeader(lines: readonly string[], start: number): Header | undefined {
  const git = /^diff --git ("?a\/.+|\S+) ("?b\/.+|\S+)$/.exec(lines[start]);
  if (!git && !namesFiles(lines, start)) return undefined;
  let next = git ? start + 1 : start;
  while (git && GIT_HEADER.test(lines[next] ?? "")) next++;
  const details = lines.slice(start, next);
  const unsupported = details.find((line) => UNSUPPORTED.test(line));
  if (unsupported) throw notText(unsupported);
  const says = (words: string): boolean => details.some((line) => line.startsWith(words));
  const named = namesFiles(lines, next) ? lines.slice(next, next += 2).map((line) => line.slice(4)) : git!.slice(1);
  const names = named.map((name) => unquoteName(name.replace(/\t.*/, "").trim()));
  const prefixed = names.every((name, side) => name === NO_FILE || name.startsWith(side === 0 ? "a/" : "b/"));
  const [from, to] = names.map((name) => prefixed && name !== NO_FILE ? name.slice(2) : name);
  return {
    from: says("new file") ? NO_FILE : from,
    to: says("deleted file") ? NO_FILE : to,
    renames: says("rename") || (prefixed && !isRespelled(from, to)),
    isExecutable: says("new file mode 1007"),
    next,
  };
}

/** Whether two names mean one file: with folders left out or invented, or as its backup. */
function isRespelled(from: string, to: string): boolean {
  return `/${from}`.endsWith(`/${to}`) || to.endsWith(`/${from}`) || from.replace(/\.(orig|old|bak)$/, "") === to;
}

function namesFiles(lines: readonly string[], at: number): boolean {
  return /^--- \S/.test(lines[at] ?? "") && /^\+\+\+ \S/.test(lines[at + 1] ?? "");
}

/** Git quotes unusual names, and writes their bytes in octal. */
function unquoteName(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  const decode = (run: string): string =>
    new TextDecoder().decode(Uint8Array.from(run.split("\\").slice(1), (octal) => parseInt(octal, 8)));
  return name.slice(1, -1).replace(/(?:\\[0-7]{3})+/g, decode).replace(/\\(["\\])/g, "$1");
}

/** A line without a mark is context if more changes follow it, so that no change is dropped in silence. */
function hunkEnd(lines: readonly string[], start: number): number {
  let [oldLeft, newLeft] = countsOf(lines[start]);
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at];
    const startsFile = namesFiles(lines, at) && (lines[at + 2]?.startsWith("@@") || !(oldLeft > 0));
    if (startsFile || BOUNDARY.test(line)) break;
    const isMarked = /^[-+ \\]/.test(line);
    if (!isMarked && oldLeft === 0 && newLeft === 0 && !/^(\+|-\S)/m.test(lines.slice(at, at + 4).join("\n"))) break;
    // Models drop the space of a blank context line.
    const adjoins = end === at || (oldLeft > 0 && lines.slice(end, at).every(isBlank));
    if (/^[-+]/.test(line) || (isMarked && adjoins)) end = at + 1;
    if (!/^[+\\]/.test(line)) oldLeft--;
    if (!/^[-\\]/.test(line)) newLeft--;
  }
  return end;
}

/** The old and new sizes that a hunk's header states; NaN where it has none. */
function countsOf(header: string): [number, number] {
  const counts = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(header);
  return counts ? [Number(counts[1] ?? 1), Number(counts[2] ?? 1)] : [NaN, NaN];
}

/** `growth` is how many lines the file's earlier hunks add. */
function parseHunk(path: string, [header, ...body]: readonly string[], growth: number): Hunk {
  const side = (otherMark: string): string[] =>
    body.filter((line) => line[0] !== otherMark && line[0] !== "\\").map((line) => line.replace(/^[-+ ]/, ""));
  const [search, replace] = [side("+"), side("-")];
  const stated = /^@@ -(\d+)/.exec(header)?.[1];
  const unterminated = body.filter((_, at) => body[at + 1]?.startsWith("\\")).map((line) => line[0]);
  return {
    kind: "hunk",
    path,
    search,
    replace,
    start: stated === undefined ? undefined : Number(stated) - (search.length > 0 ? 1 : 0) + growth,
    finalNewline: unterminated.length === 0 ? undefined : unterminated.every((mark) => mark === "-"),
  };
}
