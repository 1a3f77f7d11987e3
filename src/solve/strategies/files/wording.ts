// What a task's own words say about files. A bug report names files too, so only an order makes one certain.
import { mentions } from "../../../edits/text/source.ts";
import { fileMeant, type FileTarget, isProse, isSource } from "./file-names.ts";

export interface NamedFile extends FileTarget {
  readonly force: "ordered" | "suggested" | "cited";
}

export interface Wording {
  readonly files: readonly NamedFile[];
  /** As in "in a new module", with no name given. */
  readonly ordersUnnamedFile: boolean;
  /** It asks for something, and does not report a fault. */
  readonly isRequest: boolean;
  /** What it asks for is something new. */
  readonly adds: boolean;
  /** It deletes or renames a file. */
  readonly movesFiles: boolean;
  /** The definitions that are to go to another file. */
  readonly moved: readonly string[];
  /** The definitions that it speaks of apart from the files, and those of them that it surely wants changed. */
  readonly code: { readonly mentioned: readonly string[]; readonly ordered: readonly string[] };
}

const DESCRIBES = "document|describe|explain|mention|note|list|record";
const MOVES = "move|extract|split|factor|pull";
const ADDS = `create|add|write|generate|introduce|provide|${DESCRIBES}|${MOVES}`;
const CREATES = `${ADDS}|make|put|place|implement|define`;
const REMOVES = "remove|delete|drop|strip";
const VERBS = `${CREATES}|${REMOVES}|update|change|edit|set|bump|raise|lower|increase|decrease|reduce|fix|correct|` +
  "replace|rename|append|insert|enable|disable|turn|switch|pin|upgrade|export|expose|register|translate|reword|" +
  "rewrite|shorten|extend|adjust|ignore|use|call|apply|import|show";
const POLITE = String.raw`(?:[-*] |\d+[.)] )?(?:(?:please|also|now|then|and|(?:can|could|would) you|` +
  String.raw`(?:i|we)(?: want|(?: would|['’]d) like| need| should)(?: you)?(?: to)?|let['’]s),? )*`;
const ORDER = new RegExp(`^${POLITE}(${VERBS})\\b`, "i");
const CLAUSE_END = new RegExp(
  `(?<=[^\\d\\s][.!?;:]|\\S\\d[.!?;])\\s+|\\n|(?:,|,? (?:and|then)) (?=${POLITE}(?:${VERBS}) )`,
  "i",
);
const WORD = /[\p{L}\p{N}_@+./\\~-]*[\p{L}\p{N}_/]/gu;
/** What follows is the reporter's own setup. */
const REPRODUCTION = /\b(repro|reproduc\w+|traceback|minimal example|mwe)\b/i;
const CITES = /\b(when(ever)?|if|unless|while|because|see|per|like|according to|(as|is|are) \w+ed (in|by)|based on)\b/i;
/** The program is to handle the file, which itself stays. */
const HANDLES = /\b(support|handling|pars\w+|load\w*|read\w*|sav\w+|that|which|so)\b(?!\.)/i;
const KIND = "(?:file|module|script|template|page|document|stylesheet|workflow|migration)";
/** Ends a noun, so that "a file upload" and "a license check" are no files. */
const NOUN_END = /^\W*$|^,|^ ?(file|entry|section|to|for|that|which|with|in|at|of|and|so|under|called|named|\w+ing)\b/i;
const UNNAMED = new RegExp(
  `(?:\\b(?:in|into|to|as) (?:a new|a separate|its own|their own)|^${POLITE}(?:create|add|write) an?)` +
    `(?: (?!(?:to|for|in|of|the|that)\\b)[\\w-]+){0,2} ${KIND}(?![\\w-])(.*)`,
  "i",
);
const WISH = /^(i|we) (want|need|would like)\b|\b(project|repo\w*|package|there) (has no|is no|lacks|needs)\b/i;
const READ_LENGTH = 2_000;
/** A longer text whose title gives no order is a report. */
const SHORT_TASK = 600;

/** `names` are those of the definitions that are shown. */
export function readWording(task: string, paths: readonly string[], names: readonly string[]): Wording {
  const prose = task.slice(0, READ_LENGTH).replace(/```[^]*?(```|$)|\bhttps?:\S+/g, "\n").replace(/[`"“”]|\*\*/g, "");
  const clauses = prose.split(REPRODUCTION, 1)[0].split(CLAUSE_END).map((clause) => clause.trim()).filter(Boolean);
  const isReport = task.length > SHORT_TASK && !ORDER.test(clauses[0] ?? "");
  const read = clauses.map((text) => ({ text, verb: verbOf(text), files: filesIn(text, paths, names) }));
  const orders = isReport ? [] : read.filter(({ verb }) => verb);
  const files = read.flatMap(({ files }) => files)
    .map((file): NamedFile => isReport ? { ...file, force: "cited" } : file);
  const unnamed = orders.filter(({ text }) => NOUN_END.test(UNNAMED.exec(text)?.[1] ?? "no"));
  const aboutCode = read.filter((one) => !unnamed.includes(one) && one.files.every(({ force }) => force !== "ordered"));
  const namesIn = (texts: readonly string[]): string[] =>
    names.filter((name) => texts.some((text) => mentions(text.replace(/\S+\.\w{1,4}\b(?!\()/g, withoutPath), name)));
  const withoutPath = (word: string): string => fileMeant(word, paths) ? "" : word;
  return {
    files,
    ordersUnnamedFile: unnamed.length > 0 && !files.some(({ force, isNew }) => isNew && force === "ordered"),
    isRequest: !isReport && (orders.some(({ verb }) => !is(verb, "fix|correct")) || WISH.test(prose)),
    adds: orders.some(({ verb }) => is(verb, ADDS)) || WISH.test(prose),
    movesFiles: orders.some(({ text, verb }) => is(verb, `${REMOVES}|rename|move`) && isAboutWholeFile(text, paths)),
    moved: namesIn(orders.filter(({ verb }) => is(verb, MOVES)).map(({ text }) => text)),
    code: {
      mentioned: namesIn(aboutCode.map(({ text }) => text)),
      ordered: namesIn(aboutCode.flatMap(({ text, verb }) => is(verb, DESCRIBES) ? [] : verb ? text : subjectOf(text))),
    },
  };
}

/** Whether a file that is written anew may well come out much shorter. */
export function asksForLess(task: string): boolean {
  return new RegExp(`\\b(${REMOVES}|${MOVES}|replace|rewrite|shorten|simplif|trim|clean|merge|only|dedup)`, "i").test(
    task,
  );
}

function filesIn(clause: string, paths: readonly string[], names: readonly string[]): NamedFile[] {
  const found: NamedFile[] = [];
  let lastEnd = 0;
  for (const { 0: word, index } of clause.matchAll(WORD)) {
    const [before, after] = [clause.slice(0, index), clause.slice(index + word.length)];
    const file = fileMeant(word, paths);
    if (!file || (!/[./]|^[A-Z]{2}/.test(word) && !NOUN_END.test(after))) continue;
    const isListed = found.length > 0 && /^,? (and )?(an? |the )?$/.test(clause.slice(lastEnd, index));
    // In "add build.log to .gitignore" the first is only text.
    const isEntry = fileMeant(/^ (?:to|in|into|from) (?:the )?(\S*\w)/.exec(after)?.[1] ?? "", paths) !== undefined;
    const force = isEntry ? "cited" : isListed ? found.at(-1)!.force : forceOf(file, before, after, names);
    found.push({ ...file, force });
    lastEnd = index + word.length;
  }
  return found;
}

function forceOf(file: FileTarget, before: string, after: string, names: readonly string[]): NamedFile["force"] {
  const [verb, between] = [verbOf(before), before.replace(ORDER, "")];
  if (CITES.test(before) || /^ (says|describes|shows|claims|states|support)\b/.test(after)) return "cited";
  if (file.isNew && new RegExp(`\\bnew (\\w+ )?(${KIND},? )?(called |named )?$`, "i").test(before)) return "ordered";
  if (!verb) {
    const isSubject = /^(the |an? )?$/i.test(before) && /^ (file )?(should|must|needs)\b/.test(after);
    const isHeading = !file.isNew && /^(in |in the )?$/i.test(before) && /^:?$/.test(after);
    return isSubject || isHeading ? "ordered" : file.isNew && !WISH.test(before) ? "cited" : "suggested";
  }
  if (file.isNew && !is(verb, CREATES)) return "cited";
  const isObject = /^( (an?|the|empty|small|short|simple))*( [\w-]+)?( file| module| script)?( called| named)?:? $/i
    .test(between) && !/ (to|in|into|from|for|of) $/.test(between);
  const isAboutCode = names.some((name) => mentions(between, name)) && !is(verb, `${DESCRIBES}|${MOVES}`);
  if (isObject && !HANDLES.test(between) && !isAboutCode) return "ordered";
  const isPlace = / (in|to|into|at|as|under|inside) (the |an? )?(file |module )?$/i.test(between) ||
    (is(verb, REMOVES) && / from (the )?$/.test(between));
  if (!isPlace) return HANDLES.test(between) ? "cited" : "suggested";
  // New data may be what the program is to write.
  if (file.isNew) return (isSource(file.path) || isProse(file.path)) && !isAboutCode ? "ordered" : "suggested";
  return isProse(file.path) && !is(verb, "fix") || !isAboutCode && !HANDLES.test(between) ? "ordered" : "suggested";
}

function isAboutWholeFile(clause: string, paths: readonly string[]): boolean {
  const [, object = "", rest = ""] =
    /^ (?:the )?(?:old |unused )?(?:file )?(\S*\w)(.*)/.exec(clause.replace(ORDER, "")) ?? [];
  return fileMeant(object, paths)?.isNew === false && !/^ (from|in)\b|^['’]s/.test(rest);
}

function verbOf(clause: string): string | undefined {
  return ORDER.exec(clause)?.[1].toLowerCase();
}

function is(verb: string | undefined, verbs: string): boolean {
  return verb !== undefined && verbs.split("|").includes(verb);
}

/** The words with which a statement opens. */
function subjectOf(clause: string): string {
  return /^(it|this|that|they)\b/i.test(clause) ? "" : clause.split(" ", 3).join(" ");
}
