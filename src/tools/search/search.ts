// The `Search` tool: it tells a name from words and from a pattern, and answers each in its own way.
import { plural } from "../../core/text.ts";
import { countTokens } from "../../core/tokens.ts";
import { abridge, Refusal } from "../../edits/refusal.ts";
import { wordsOf } from "../../knowledge/terms.ts";
import type { Answer, Site, Tool } from "../tool.ts";
import { findName, nearNames, segmentsOf } from "./by-name.ts";
import { findWords } from "./by-words.ts";
import { Corpus } from "./corpus.ts";
import { type Hit, listHits, sourceFirst, tally } from "./listing.ts";
import { anyCase, literalPattern, readingsOf } from "./patterns.ts";
import { type Scan, scan } from "./scan.ts";

/** A small model makes more of a short list than of a complete one. */
const MAX_TOKENS: number = 700;
const MAX_QUERY_LENGTH: number = 500;
const WITHIN = /(?:^|\s)(?:path|in|file):["']?([^\s"']+)["']?(?=\s|$)/;
const WORDS = /^[\p{L}\p{M}\p{N}_'’,\s-]+[.?]?$/u;
const DECLARATION = /^(async )?(def|class|function|func|fn|struct|interface|enum|trait|type|const|import|from) /;
const NARROW = "Narrow it with more exact text, or add path:FOLDER.";

export const search: Tool<Site, { query: string }> = {
  name: "Search",
  description: "Find code by name, words or regex.",
  aliases: ["grep", "rg", "search_code", "search_files", "grep_search", "codebase_search", "find_symbol"],
  parameters: {
    query: { type: "string", aliases: ["pattern", "regex", "symbol", "name", "text", "search_term", "q"] },
  },

  async run(given: { query: string }, site: Site): Promise<Answer> {
    const within = WITHIN.exec(given.query)?.[1].replace(/^\.\/?$|^\.\//, "").replace(/^[*/]*\*|\/\*[*/]*$/g, "") ?? "";
    // Lines are matched one at a time, so of several the first stands for all.
    const [line] = given.query.replace(WITHIN, "").trim().split(/\r?\n/);
    const query = line.replace(/^(["'`])([^"'`]+)\1$/, "$2").trim().slice(0, MAX_QUERY_LENGTH).toWellFormed();
    if (!query) throw new Refusal("Give a name, some words or a regular expression as the query.");
    const corpus = await Corpus.open(site, within);
    if (within && corpus.paths.length === 0) throw new Refusal(`No file has ${abridge(within)} in its path.`);
    const room = Math.min(site.room, MAX_TOKENS);
    const segments = segmentsOf(query);
    const answer = segments
      ? await byName(corpus, query, segments, room)
      : WORDS.test(query)
      ? await byPhrase(corpus, query, room)
      : await byPattern(corpus, query, room);
    return answer ?? await withoutMatch(corpus, query, segments, room);
  },
};

/** For the time in which the model writes its first reply, so that no query waits for the disk. */
export async function prepareSearch(site: Site): Promise<void> {
  await (await Corpus.open(site)).readAhead();
}

async function byName(corpus: Corpus, query: string, segments: string[], room: number): Promise<Answer | undefined> {
  const named = await findName(corpus, segments);
  if (!named || named.definitions.length + named.uses.hits.length === 0) {
    const files = sourceFirst(corpus.paths.filter((path) => `/${path}`.endsWith(`/${query}`)));
    const lines = await scan(corpus, anyCase(literalPattern(query.replace(/\(\)$/, ""))));
    const paths = files.length > 0 ? `Files: ${files.slice(0, 5).join(", ")}` : undefined;
    if (lines.hits.length === 0) return paths ? { text: paths, summary: plural(files.length, "file") } : undefined;
    return answerWith(
      [{ title: paths ?? (named && `No name is exactly ${query}. Lines that hold it:`), ...lines }],
      room,
    );
  }
  const { definitions, uses } = named;
  if (definitions.length === 0) return answerWith([uses], room);
  const answer = answerWith([{ title: "Defined:", hits: definitions }, { title: "Used:", ...uses }], room);
  const used = `${plural(uses.hits.length, "use")}${uses.stopped ? " or more" : ""}`;
  const text = uses.hits.length > 0 ? answer.text : `${answer.text}\nNo uses.`;
  return { ...answer, text, summary: `${plural(definitions.length, "definition")}, ${used}` };
}

/** Words may be a message or a line of code, as well as a description. */
async function byPhrase(corpus: Corpus, query: string, room: number): Promise<Answer | undefined> {
  const phrase = query.replace(/[.?]$/, "");
  const exact = await scan(corpus, anyCase(literalPattern(phrase)), await corpus.holding(wordsOf(phrase)));
  if (exact.hits.length > 0 && DECLARATION.test(query)) return answerWith([exact], room);
  const isListed = ({ path, line }: Hit): boolean => exact.hits.some((hit) => hit.path === path && hit.line === line);
  const related = (await findWords(corpus, query)).filter((hit) => !isListed(hit));
  if (exact.hits.length + related.length === 0) return undefined;
  return answerWith([{ title: "Exact:", ...exact }, { title: "Best matches:", hits: related, isSample: true }], room);
}

async function byPattern(corpus: Corpus, query: string, room: number): Promise<Answer | undefined> {
  const readings = readingsOf(query);
  for (const pattern of [...readings, anyCase(readings[0])]) {
    const found = await scan(corpus, pattern);
    if (found.stopped === "too_slow" && found.hits.length === 0) {
      throw new Refusal("That pattern takes too long. Use a simpler one, without a repetition inside a repetition.");
    }
    if (found.hits.length > 0) return answerWith([found], room);
  }
}

async function withoutMatch(
  corpus: Corpus,
  query: string,
  segments: string[] | undefined,
  room: number,
): Promise<Answer> {
  const plain = query.replace(/\\\w/g, " ");
  const words = wordsOf(plain.replace(DECLARATION, ""));
  const name = segments?.at(-1) ?? (words.length === 1 ? words[0] : undefined);
  const near = name ? nearNames(corpus, name) : [];
  const isBroken = /[\\|]|\.[*+]/.test(query) && readingsOf(query).length === 1;
  const title = `No match${isBroken ? ", and it is no valid regular expression" : ""}.` +
    (near.length > 0 ? ` Similar names: ${near.join(", ")}.` : "");
  const wasTried = !segments && WORDS.test(query);
  const hits = wasTried || (near.length > 0 && words.length === 1) ? [] : await findWords(corpus, plain);
  const text = hits.length > 0
    ? answerWith([{ title: `${title} Closest:`, hits, isSample: true }], room / 2).text
    : `${title}${near.length > 0 ? "" : " Try other words."}`;
  return { text, summary: "no match" };
}

interface Section extends Scan {
  readonly title?: string;
  /** Whether its hits are only the best of many, so that the rest are not worth counting. */
  readonly isSample?: boolean;
}

/** A section leaves half of the room to those after it. */
function answerWith(all: readonly Section[], room: number): Answer {
  const sections = all.filter(({ hits }) => hits.length > 0);
  const stopped = sections.find((section) => section.stopped)?.stopped;
  const footerFor = (hits: readonly Hit[]): string =>
    `Not shown: ${stopped ? "at least " : ""}${tally(hits)}. ${
      stopped === "too_slow" ? "The pattern took too long for the other files." : NARROW
    }`;
  const everything = sections.flatMap(({ hits }) => hits);
  let left = room - countTokens([footerFor(everything), ...sections.map(({ title }) => title), ""].join("\n"));
  const [lines, rest, quoted]: [string[], Hit[], Hit[]] = [[], [], []];
  for (const [at, { title, hits, isSample }] of sections.entries()) {
    const listing = listHits(hits, at < sections.length - 1 ? left / 2 : left);
    left -= listing.tokens;
    lines.push(...title && listing.lines.length > 0 ? [title] : [], ...listing.lines);
    const unlisted = new Set(listing.rest);
    quoted.push(...hits.filter((hit) => !unlisted.has(hit)));
    if (!isSample) rest.push(...listing.rest);
  }
  if (rest.length > 0 || stopped) lines.push(footerFor(rest));
  return { text: lines.join("\n"), quoted, summary: `${stopped ? "at least " : ""}${tally(everything)}` };
}
