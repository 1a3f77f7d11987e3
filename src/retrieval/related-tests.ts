// Which of the failing tests a task is about. It is judged from the task alone, as a failure always points at itself.
import type { RunContext } from "../core/run-context.ts";
import { rarityAmong } from "../knowledge/bm25.ts";
import type { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { wordsOf } from "../knowledge/terms.ts";
import { subjectName } from "../knowledge/test-subjects.ts";
import type { Definition } from "../languages/types.ts";
import { loadRepository, type Repository } from "./evidence/repository.ts";
import { isRareWord } from "./evidence/ties.ts";
import { type FailedTest, type LocatedTest, locateTests } from "./located-tests.ts";
import { pinsOf } from "./pins.ts";
import { FITTED_WEIGHTS } from "./scoring.ts";
import type { RetrievalState, ScopedFile } from "./stage.ts";
import { scope } from "./stages/scope.ts";
import { analyseTask } from "./task/analyse.ts";
import { queryOf } from "./task/queries.ts";
import { findFrames } from "./task/stack-traces.ts";
import type { RetrievalRequest } from "./types.ts";

/** A definition in which the change is likely to fall. */
interface Focus extends Definition {
  readonly path: string;
}

/** What is said of tests and failures in general, and points at no code. */
const GENERAL_WORDS = queryOf(
  "fix repair mend make get go turn please bug issue problem error failure fail failing broken break pass passing " +
    "green red test testing unit suite spec check ci build run whole entire every all again code project repository " +
    "whatever wrong work current remaining pytest unittest jest vitest mocha npm cargo",
);
const ALL_TESTS = /\b(all|every|each)( of)?( the| our| my)?( \w+)? tests?\b|\b(whole|entire|full) (test )?suite\b/i;
const MISSING_LIBRARY = /(?:No module named|Cannot find (?:module|package)|cannot load such file --) ['"]?@?(\w[\w-]*)/;
const SHORT_TASK = 200;
/** Of the likeliest definition's probability. */
const FOCUS_SHARE = 0.3;
const MAX_FOCUS = 4;
/** Of the likeliest file's. */
const LIKELY_SHARE = 0.1;
/** How much of a test's title, by rarity, the task has to say. */
const TITLE_SHARE = 0.6;

export async function relatedTests(
  run: RunContext,
  knowledge: KnowledgeBase,
  request: RetrievalRequest,
  failing: readonly FailedTest[],
): Promise<string[]> {
  const all = failing.map(({ name }) => name);
  const task = analyseTask(request.task);
  const said = new Set([...queryOf(request.task).keys()].filter((term) => !GENERAL_WORDS.has(term)));
  const isPinned = Boolean(request.files?.length || request.symbols?.length);
  const isAboutAll = request.task.length <= SHORT_TASK && request.task.split(/[.!;:]\s/).some(asksForAllTests);
  if (isAboutAll || (said.size === 0 && !isPinned)) return all;
  const { repository, ranking, isTied } = await rank(run, knowledge, request);
  if (!isTied || ranking.length === 0) return all;

  const focus = focusOf(ranking.filter(({ path }) => repository.isSource(repository.positions.get(path)!)));
  const tests = await locateTests(knowledge, failing);
  const named = task.mentions.filter(({ inTitle, inProse, asCode }) => inTitle || (inProse && asCode)).map(({ name }) =>
    name
  );
  const words = [...named, ...focus.map(({ name }) => name), ...tests.map(({ title }) => title)];
  const { text: inFiles } = await knowledge.matchFiles([...queryOf(words.join(" ")).keys()]);
  const holders = (term: number): number => inFiles.documentsWith(term).length;
  const isRare = (word: string): boolean => isRareWord(word, inFiles);
  const weight = (terms: readonly number[]): number =>
    terms.reduce((sum, term) => sum + rarityAmong(repository.paths.length, holders(term)), 0);

  const isRelated = (test: LocatedTest): boolean => {
    if (!test.source && lacksLibrary(test, request.task, repository.paths)) return false;
    const text = `${test.title}\n${test.source}\n${test.lines.join("\n")}`;
    const used = new Set(wordsOf(text));
    const isNear = (path: string): boolean => leadsTo(test, path, repository);
    const usesFocus = focus.some(({ name, qualifiedName, path }) => {
      const owner = qualifiedName.split(".").at(-2);
      if (!used.has(name)) {
        return owner !== undefined && used.has(owner) && /^(__\w+__|constructor|new)$/.test(name) && isNear(path);
      }
      return isRare(name) || (isNear(path) && (owner === undefined || used.has(owner) || !test.source));
    });
    const isOfFocus = focus.some(({ path }) => test.path !== undefined && subjectName(test.path) === subjectName(path));
    const callsNamed = named.some((name) =>
      (isRare(name) && (text.includes(`${name}(`) || text.includes(`'${name}'`))) ||
      (isOfFocus && request.task.includes(`${name}(`) && text.includes(`${name}(`))
    );
    const title = [...queryOf(test.title).keys()].filter((term) => !GENERAL_WORDS.has(term));
    const isDescribed = title.length > 0 &&
      weight(title.filter((term) => said.has(term))) >= TITLE_SHARE * weight(title);
    // Without its source, as for a file that does not load, only where a test lies can speak for it.
    const byPlace = isDescribed || !test.source;
    return usesFocus || callsNamed ||
      (byPlace && (focus.length > 0 ? focus : ranking.slice(0, 1)).some(({ path }) => isNear(path)));
  };
  const direct = tests.filter(isRelated);
  if (direct.length > 0) return direct.map(({ name }) => name);
  const callers = callersOf(focus, ranking);
  return tests.filter((test) =>
    callers.some(({ name, path }) => wordsOf(test.source).includes(name) && leadsTo(test, path, repository))
  )
    .map(({ name }) => name);
}

/** "Keep all other tests passing" asks for no repair. */
function asksForAllTests(sentence: string): boolean {
  return ALL_TESTS.test(sentence) && /pass|fix|green|fail/i.test(sentence) &&
    !/\b(keep|still|other|existing|break|continue)\b/i.test(sentence);
}

/** Whether a file did not load for want of a library, of which neither the project nor the task knows. */
function lacksLibrary({ lines }: LocatedTest, task: string, paths: readonly string[]): boolean {
  const name = MISSING_LIBRARY.exec(lines.join("\n"))?.[1];
  return name !== undefined && !task.toLowerCase().includes(name.toLowerCase()) &&
    !paths.some((path) => path.split(/[/.]/).includes(name));
}

/** The files that these unrelated failures lie in or pass through, as far as the task has no use for them. */
export async function distractions(
  run: RunContext,
  knowledge: KnowledgeBase,
  request: RetrievalRequest,
  unrelated: readonly FailedTest[],
): Promise<string[]> {
  const { repository: { paths, finder, graph }, ranking, namedTests } = await rank(run, knowledge, request);
  const likely = ranking.filter(({ score, assured }) => assured || score >= LIKELY_SHARE * ranking[0].score).map((
    { path },
  ) => path);
  const useful = new Set([
    ...request.files ?? [],
    ...namedTests.map(({ path }) => path),
    ...likely.flatMap((path) => [path, ...graph.dependenciesOf(path), ...graph.dependentsOf(path)]),
  ]);
  const involved = (await locateTests(knowledge, unrelated)).flatMap(({ path, lines }) => [
    ...path ? [path] : [],
    ...findFrames(lines.join("\n")).flatMap((frame) => finder.find(frame.path).files.map((file) => paths[file])),
  ]);
  const subjects = new Set(likely.map(subjectName));
  return [...new Set(involved)].filter((path) => !useful.has(path) && !subjects.has(subjectName(path)));
}

async function rank(
  run: RunContext,
  knowledge: KnowledgeBase,
  request: RetrievalRequest,
): Promise<RetrievalState & { repository: Repository }> {
  const [repository, pins] = [await loadRepository(knowledge), await pinsOf(knowledge, request)];
  const context = { run, request, repository, pins, weights: FITTED_WEIGHTS, tokens: 0 };
  return { repository, ...await scope.run({ ranking: [], namedTests: [] }, context) };
}

function focusOf(ranking: readonly ScopedFile[]): Focus[] {
  const likely = ranking.flatMap(({ path, score, pieces, source }) =>
    [...Map.groupBy(pieces, ({ definition }) => definition)].filter(([at]) => at >= 0).map(([at, own]) => ({
      ...source.definitions[at],
      path,
      probability: score * own.reduce((sum, { probability }) => sum + probability, 0),
    }))
  ).sort((a, b) => b.probability - a.probability);
  // The first file's probability is split among its definitions, so files of one definition each can crowd it out.
  const ofFirstFile = likely.find(({ path }) => path === ranking[0].path);
  return likely.filter((focus, place) => place < MAX_FOCUS || focus === ofFirstFile).filter(({ probability }) =>
    probability >= FOCUS_SHARE * likely[0].probability
  );
}

/** The functions among the ranked files that call the likeliest definition, through which a test may reach it. */
function callersOf([first]: readonly Focus[], ranking: readonly ScopedFile[]): Focus[] {
  if (!first) return [];
  return ranking.flatMap(({ path, source: { definitions, lines } }) =>
    definitions.filter(({ kind, signatureEndLine, endLine }) =>
      (kind === "function" || kind === "method") &&
      lines.slice(signatureEndLine - 1, endLine).some((line) => line.includes(`${first.name}(`))
    ).map((definition) => ({ ...definition, path }))
  );
}

/** Whether the test's file is, is named after or imports this file, directly or through one more. */
function leadsTo({ path: test, lines }: LocatedTest, path: string, { graph }: Repository): boolean {
  if (lines.some((line) => line.includes(path))) return true;
  // A test that cannot be found cannot be ruled out.
  if (test === undefined || test === path || subjectName(test) === subjectName(path)) return true;
  return graph.dependenciesOf(test).some((used) => used === path || graph.dependenciesOf(used).includes(path));
}
