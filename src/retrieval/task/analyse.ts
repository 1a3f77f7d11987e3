import { isStopWord } from "../../knowledge/stop-words.ts";
import { detectLanguage, type Language, withoutGlue } from "./latin-languages.ts";
import { foreignNames, foreignPaths, normalised, spacedOut, withoutForeignWords } from "./other-scripts.ts";
import { findFrames, type Frame } from "./stack-traces.ts";

export interface Mention {
  /** An identifier, or an owner and its member joined by a dot. */
  readonly name: string;
  /** Set in backticks or a code block, called, or spelt as no English word is. */
  readonly asCode: boolean;
  readonly inTitle: boolean;
  /** In the title or the prose, where the author chose the words; not only in a code block. */
  readonly inProse: boolean;
}

export interface TaskAnalysis {
  /** The task alone, without what was added to it as evidence. */
  readonly written: string;
  /** Set for a language other than English that is written in Latin letters. */
  readonly language?: Language;
  /** Like the prose, it is for searching: the stop words of other languages may be gone from it. */
  readonly title: string;
  /** Everything outside code blocks, the title included. */
  readonly prose: string;
  readonly code: string;
  readonly mentions: readonly Mention[];
  readonly paths: readonly string[];
  /** What may be the start of a commit's hash. */
  readonly hashes: readonly string[];
  /** Innermost first. */
  readonly frames: readonly Frame[];
  /** Quoted text and error messages. */
  readonly messages: readonly string[];
  readonly testNames: readonly string[];
}

/** Of a longer text the start and the end are read: that is where a log has its cause. */
const MAX_LENGTH = 40_000;
const MAX_LINE_LENGTH = 2_000;
const MAX_TITLE_LENGTH = 200;
const CHAIN = /[A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[A-Za-z_$][\w$]*)*/g;
const PATH =
  /(?<![\w./\\@+-])[\w./\\@+-]*\w\.[A-Za-z][A-Za-z0-9]{0,9}\b(?!\(|\.\w)|\b(?:Makefile|Dockerfile|Gemfile|Rakefile)\b/g;
const LOOKS_LIKE_CODE =
  /^(?: {4}|\t)\s*\S|^\s*(?:>>>|\$ |In \[\d|Traceback |File "|from \S+ import |import [\w.]+$)|[;{}]\s*$/;
/** A line of an issue form: a heading, a bold prompt, a checkbox, or one entry of a list of versions. */
const FORM_LINE =
  /^\s*(?:#{1,6} [^`]*|\*\*[^*`]+\*\*:?|[-*] \[[ xX]\] .*|[-*]? ?[\w .-]{1,30}\s*(?::|==)\s*(?:v?\d+\.\d[\w.+-]*|None))\s*$/;
const HASH = /\b(?=[0-9a-f]*\d)[0-9a-f]{7,64}\b/g;
const QUOTATION = /"([^"\n]+)"|[“„«「『]([^”“»」』\n]+)[”“»」』]|`([^`\n]+)`/g;
const ERROR_MESSAGE = /(?:Error|Exception|Warning|error|panic|fatal|warning)\b[\])]?: +(.+)/g;
const TEST_NAME = /\b(?:test_\w+|[Tt]est[A-Z]\w*)\b/g;
const TEST_TITLE = /^\s*(?:not ok \d+ -|✖|✕|×|●|FAILED:?|FAIL:?|--- FAIL:) +(.+?)(?: \([\d.]+ ?m?s\))?\s*$/gm;

/**
 * Takes a task apart. `evidence`, such as test output, is read as one more code block. So is `tests`, the code of the
 * tests that it concerns; but what they use counts as named by the author, since a failing test states the task.
 */
export function analyseTask(task: string, evidence: string = "", tests: string = ""): TaskAnalysis {
  const parts = separate(clean(task));
  const language = detectLanguage(parts.prose);
  const [title, prose] = [parts.title, parts.prose].map((text) => language ? withoutGlue(text, language) : text);
  const code = `${parts.code}\n${clean(evidence)}\n${tests}`;
  const whole = `${parts.prose}\n${code}`;
  const withoutLinks = (text: string): string => text.replace(/\bhttps?:\/\/\S+/g, (url) => url.split(/[/#]/).at(-1)!);
  return {
    written: task,
    language,
    title: spacedOut(title),
    prose: spacedOut(withoutLinks(prose)),
    code: withoutLinks(code),
    mentions: findMentions(title, withoutLinks(prose), withoutLinks(code), tests),
    paths: distinct([...withoutForeignWords(whole).match(PATH) ?? [], ...foreignPaths(whole)]),
    hashes: distinct(whole.match(HASH) ?? []),
    frames: findFrames(whole),
    messages: findMessages(parts.prose, whole),
    testNames: distinct([
      ...whole.match(TEST_NAME) ?? [],
      ...[...whole.matchAll(TEST_TITLE)].map(([, name]) => name.split(/ [›>] /).at(-1)!),
    ]),
  };
}

/** Where some words came from, for a reason. */
export function whoWrote({ written }: TaskAnalysis, words: string): string {
  return written.includes(words) ? "the task" : "a failing test";
}

function clean(text: string): string {
  const bounded = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH / 2)}\n${text.slice(-MAX_LENGTH / 2)}` : text;
  return normalised(bounded)
    .replace(/<!--[^]*?(?:-->|$)/g, (comment) => comment.endsWith("-->") ? "" : comment)
    .split(/\r\n|\r|\n/)
    .map((line) => line.slice(0, MAX_LINE_LENGTH))
    .join("\n");
}

function separate(text: string): Pick<TaskAnalysis, "title" | "prose" | "code"> {
  const [first, ...rest] = text.trim().split("\n");
  const [prose, code]: string[][] = [[first], []];
  let fenced = /^(?:```|~~~)/.test(first);
  for (const line of rest) {
    if (/^\s*(?:```|~~~)/.test(line) && !/```.+```/.test(line)) fenced = !fenced;
    else if (fenced || LOOKS_LIKE_CODE.test(line)) code.push(line);
    else if (!isFormLine(line)) prose.push(line);
  }
  const title = first.length > MAX_TITLE_LENGTH ? first.split(/(?<=[.!?])\s|(?<=[。！？।؟])/, 1)[0] : first;
  return {
    title,
    prose: prose.join("\n"),
    code: code.filter((line) => !isFormLine(line) || /^\s*#/.test(line)).join("\n"),
  };
}

/** The pattern is slow on a long run of white space, whose length it does not need. */
function isFormLine(line: string): boolean {
  return FORM_LINE.test(line.replace(/(\s{40})\s+/g, "$1"));
}

function findMentions(title: string, prose: string, code: string, tests: string): Mention[] {
  const mentions = new Map<string, Mention>();
  const add = (name: string, asCode: boolean, place: Omit<Mention, "name">): void => {
    const known = mentions.get(name);
    mentions.set(name, {
      name,
      asCode: asCode || !!known?.asCode,
      inTitle: place.inTitle || !!known?.inTitle,
      inProse: place.inProse || !!known?.inProse,
    });
  };
  const collect = (text: string, place: Omit<Mention, "name">): void => {
    for (const { 0: chain, index, input } of withoutForeignWords(text).matchAll(CHAIN)) {
      const names = chain.split(/\.|::|#|->/);
      const marked = place.asCode || names.length > 1 || input[index + chain.length] === "(";
      for (const name of [...names, ...names.slice(1).map((member, i) => `${names[i]}.${member}`)]) {
        const asCode = marked || /_|.[A-Z]/.test(name);
        if (name.length > 1 && (asCode || !isStopWord(name))) add(name, asCode, place);
      }
    }
    for (const { name, asCode } of foreignNames(text, place.asCode)) if (name.length > 1) add(name, asCode, place);
  };
  collect(title, { asCode: false, inTitle: true, inProse: true });
  collect(prose, { asCode: false, inTitle: false, inProse: true });
  collect(prose.match(/`[^`\n]+`/g)?.join(" ") ?? "", { asCode: true, inTitle: false, inProse: true });
  collect(tests, { asCode: true, inTitle: false, inProse: true });
  collect(code, { asCode: true, inTitle: false, inProse: false });
  return [...mentions.values()];
}

function findMessages(prose: string, whole: string): string[] {
  const quoted = [...prose.matchAll(QUOTATION)].map((match) => match[1] ?? match[2] ?? match[3]);
  const errors = [...whole.matchAll(ERROR_MESSAGE)].map(([, text]) => text);
  const isSentence = (text: string): boolean =>
    (text.match(/[A-Za-z\u00c0-\u1fff\uac00-\ud7a3]{2,}\s/g)?.length ?? 0) >= 2 || /[\u3040-\u9fff]{4}/.test(text);
  return distinct([...errors, ...quoted].filter(isSentence));
}

function distinct(items: readonly string[]): string[] {
  return [...new Set(items)];
}
