import { memoize } from "../../core/maps.ts";
import { coverOf } from "./lexical.ts";
import { titleCloseness } from "./piece-title.ts";
import type { TermWorth } from "./telling-words.ts";
import { bestOf, bm25, inverseFrequency, type Query } from "../../knowledge/bm25.ts";
import type { SourceFile } from "../../knowledge/source-file.ts";
import { countTerms, foldedNameTerm, termsOfWord } from "../../knowledge/terms.ts";
import { type Definition, isFunction } from "../../languages/types.ts";
import type { Mention } from "../task/analyse.ts";
import type { TaskQueries } from "../task/queries.ts";
import type { Evidence } from "./gather.ts";
import { type PlacedFrame, PLAIN_WORD_WORTH } from "./named.ts";
import { type PastChange, pastChangeSignals } from "./past-changes.ts";
import { linkPieces } from "./piece-links.ts";
import { PieceReader, type PieceText } from "./piece-text.ts";
import { CALLABLE } from "./pieces.ts";
import type { Repository } from "./repository.ts";
import { relativeToBest } from "./sheet.ts";
import type { MeasuredPiece, Piece, Signals } from "./types.ts";

const INLINE_TEST = /(?:^|\.)tests?(?:\.|_)/;
const MATCHING_TESTS = 4;

/** Cuts each file into pieces and measures them against the task. */
export function measurePieces(
  sources: readonly SourceFile[],
  { positions, isSource, kinds }: Repository,
  { task, queries, inFiles, frames, telling }: Evidence,
  changes: readonly PastChange[],
): MeasuredPiece[][] {
  const reader = new PieceReader(task, queries.terms);
  const byFile = sources.map((source) => reader.read(source));
  const texts = byFile.flat();
  const counts = (i: number): boolean => isSource(positions.get(texts[i].source.path)!);
  const idf = (term: number): number =>
    (inverseFrequency(inFiles.text, term) + inverseFrequency(reader.matches, term)) / 2;
  const scoresOf = (query: Query): Float64Array => relativeToBest(bm25(reader.matches, query, { idf }), counts);
  const [text, title, prose] = [queries.whole, queries.title, queries.prose].map(scoresOf);
  const tellingIdf = (term: number): number => (telling(term) + inverseFrequency(reader.matches, term)) / 2;
  const [tellingTitle, tellingText] = [queries.title, queries.whole].map((query) =>
    relativeToBest(bm25(reader.matches, query, { idf: tellingIdf, b: 0.5 }), counts)
  );
  const cover = coverOf(reader.matches, queries.title, telling);
  const closenessOf = titleCloseness(
    queries.title,
    (term) => reader.matches.postings.get(term)?.length ? telling(term) : 0,
  );
  const rarityOfPhrases = rarity(texts, ({ phrases }) => phrases);
  const mentions = new Map(task.mentions.map((mention) => [mention.name, mention]));

  const links = linkPieces(texts);
  const isTest = (i: number): boolean =>
    kinds[positions.get(texts[i].source.path)!] === "test" ||
    INLINE_TEST.test(texts[i].source.definitions[texts[i].piece.definition]?.qualifiedName ?? "");
  const usedByTests = wordsOfMatchingTests(texts, tellingTitle.map((score, i) => score + tellingText[i]), isTest);
  const users = new Uint16Array(texts.length);
  links.forEach(({ uses }, i) => {
    if (!isTest(i)) { for (const used of uses) users[used]++; }
  });
  const codeNames = task.mentions.filter(({ asCode }) => asCode);
  const named = new Set(codeNames.map(({ name }) => name));
  const namedInProse = new Set(codeNames.filter(({ inProse }) => inProse).map(({ name }) => name));

  let offset = 0;
  return sources.map((source, f) => {
    const own = byFile[f];
    const ownFrames = frames.filter(({ file }) => file === positions.get(source.path));
    const ownChanges = changes.filter(({ path }) => path === source.path);
    const inFile = (scores: Float64Array): Float64Array => relativeToBest(scores.subarray(offset, offset + own.length));
    const [textInFile, titleInFile] = [inFile(text), inFile(title)];
    const rarityOfMentions = rarity(own, ({ words }) => named.intersection(words));
    const rarityOfProseMentions = rarity(own, ({ words }) => namedInProse.intersection(words));
    const naming = memoize(namingSignals(source, mentions, queries, idf, telling));
    const [tellingTitleInFile, tellingTextInFile] = [inFile(tellingTitle), inFile(tellingText)];
    const bestBy = (keyOf: (definition: number) => number): (piece: Piece) => number => {
      const best = new Map<number, number>();
      own.forEach(({ piece }, i) =>
        best.set(
          keyOf(piece.definition),
          Math.max(best.get(keyOf(piece.definition)) ?? 0, tellingTitleInFile[i] + tellingTextInFile[i]),
        )
      );
      return ({ definition }) => definition < 0 ? 0 : best.get(keyOf(definition))! / 2;
    };
    const [ofDefinition, ofOwner] = [
      bestBy((at) => at),
      bestBy((at) => (source.definitions[at]?.parent ?? -1) >= 0 ? source.definitions[at].parent : at),
    ];
    const rarityOfTested = rarity(
      own,
      ({ words }) => usedByTests.keys().filter((word) => words.has(word) && usedByTests.get(word)! > 0.5),
    );
    const { similarChange, recentChange } = pastChangeSignals(source, own.map(({ piece }) => piece), ownChanges);
    return own.map((read, i): MeasuredPiece => {
      const { piece } = read;
      const at = offset++;
      const signals: Signals = {
        text: text[at],
        title: title[at],
        tellingTitle: tellingTitle[at],
        tellingText: tellingText[at],
        tellingTitleInFile: tellingTitleInFile[i],
        tellingTextInFile: tellingTextInFile[i],
        titleCover: cover[at],
        inMatchingDefinition: ofDefinition(piece),
        inMatchingOwner: ofOwner(piece),
        testedName: usedByTests.get(source.definitions[piece.definition]?.name) ?? 0,
        testedOwner: usedByTests.get(source.definitions[source.definitions[piece.definition]?.parent]?.name) ?? 0,
        usesTested: rarityOfTested(read),
        users: Math.log1p(users[at]),
        uses: Math.log1p(links[at].uses.length),
        first: Number(i === 0),
        place: i / own.length,
        ...textShape(read),
        last: Number(i === own.length - 1),
        ...cover[at] > 0 ? closenessOf(read) : {},
        prose: prose[at],
        textInFile: textInFile[i],
        titleInFile: titleInFile[i],
        phrases: rarityOfPhrases(read),
        usesNamed: rarityOfMentions(read),
        usesNamedInProse: rarityOfProseMentions(read),
        size: Math.log(piece.tokens + 5),
        comments: read.commentShare,
        branches: Math.log1p(read.branches),
        similarChange: similarChange[i],
        recentChange: recentChange[i],
        ...naming(piece.definition),
        ...shapeSignals(source, piece),
        ...frameSignals(source.definitions[piece.definition], piece, ownFrames),
      };
      return { ...piece, signals, ...links[at] };
    });
  });
}

function textShape({ source, piece: { span: [start, end], tokens }, words }: PieceText): Signals {
  const lines = source.lines.slice(start - 1, end);
  const text = lines.join("\n");
  return {
    unfinished: Number(/TODO|FIXME|XXX|NotImplemented|unimplemented|not (?:yet )?support/.test(text)),
    raises: Number(/\b(?:raise|throw|panic)\b/.test(text)),
    returns: Number(words.has("return")),
    variety: Math.log1p(words.size),
    density: words.size / (tokens + 5),
    lineLength: Math.log1p(tokens / lines.length),
  };
}

/** The words of the tests that match the task best, each by how well, and by how few other tests use it. */
function wordsOfMatchingTests(
  texts: readonly PieceText[],
  scores: Float64Array,
  isTest: (piece: number) => boolean,
): Map<string, number> {
  const best = bestOf(scores, MATCHING_TESTS, isTest);
  const tests = texts.filter((_, i) => isTest(i));
  const worths = new Map<string, number>();
  for (const test of best) {
    for (const word of texts[test].words) {
      worths.set(word, (worths.get(word) ?? 0) + (scores[test] / scores[best[0]]) ** 4);
    }
  }
  return new Map(
    worths.entries().map(([word, worth]) => [
      word,
      Math.min(1, worth / tests.filter(({ words }) => words.has(word)).length ** 0.25),
    ]),
  );
}

/** Scores what a piece shares with the task, each item by how few pieces share it. */
function rarity<T>(
  texts: readonly PieceText[],
  itemsOf: (text: PieceText) => Iterable<T>,
): (text: PieceText) => number {
  const holders = new Map<T, number>();
  for (const text of texts) for (const item of itemsOf(text)) holders.set(item, (holders.get(item) ?? 0) + 1);
  return (text) => Math.log1p([...itemsOf(text)].reduce((sum, item) => sum + 1 / holders.get(item)!, 0));
}

function namingSignals(
  { definitions }: SourceFile,
  mentions: ReadonlyMap<string, Mention>,
  queries: TaskQueries,
  idf: (term: number) => number,
  telling: TermWorth,
): (definition: number) => Signals {
  const namesakes = Map.groupBy(definitions, ({ name }) => name);
  const worthOf = (name: string | undefined, where: (mention: Mention) => boolean): number => {
    const mention = mentions.get(name ?? "");
    return mention && where(mention) ? (mention.asCode ? 1 : PLAIN_WORD_WORTH * 2) : 0;
  };
  const sharedWords = (name: string, query: Query): number =>
    Math.log1p([...countTerms(name).keys()].reduce((sum, term) => query.has(term) ? sum + idf(term) : sum, 0));
  const coveredBy = (name: string, query: Query): number => {
    const terms = termsOfWord(name);
    const parts = terms.length > 1 ? terms.slice(0, -1) : terms;
    return parts.filter((term) => query.has(term)).length / (parts.length || 1);
  };
  const spelledWorth = (name: string | undefined, inTitle: boolean): number => {
    const spelled = name === undefined ? undefined : queries.spelled.get(foldedNameTerm(name));
    return spelled?.inTitle === inTitle ? Math.min(1, telling(spelled.wholeTerm) / 5) : 0;
  };

  return (position): Signals => {
    const definition = definitions[position];
    if (!definition) return {};
    const { name, qualifiedName, kind } = definition;
    const isType = !CALLABLE.has(kind);
    const owner = isType ? name : qualifiedName.split(".").at(-2);
    const ambiguity = Math.sqrt(namesakes.get(name)!.length);
    return {
      named: isType ? 0 : worthOf(name, ({ inProse }) => inProse) / ambiguity,
      titled: isType ? 0 : worthOf(name, ({ inTitle }) => inTitle) / ambiguity,
      qualified: isType ? 0 : worthOf(`${owner}.${name}`, () => true),
      spelledInTitle: spelledWorth(name, true) / ambiguity,
      spelled: spelledWorth(name, false) / ambiguity,
      ownerSpelledInTitle: spelledWorth(owner, true),
      nameInTitle: coveredBy(name, queries.title),
      nameInTask: coveredBy(name, queries.whole),
      namesakes: Math.log(ambiguity),
      ownerNamed: worthOf(owner, () => true),
      nameWordsInTitle: sharedWords(name, queries.title),
      nameWords: sharedWords(name, queries.whole),
      ownerWordsInTitle: sharedWords(owner ?? "", queries.title),
    };
  };
}

function shapeSignals(
  { definitions, imports }: SourceFile,
  { definition: position, span: [start, end] }: Piece,
): Signals {
  const definition = definitions[position];
  const callable = isFunction(definition);
  return {
    callable: Number(callable),
    endsOwner: Number(end >= (definitions[definition?.parent]?.endLine ?? Infinity)),
    typeBody: Number(definition !== undefined && !callable && definition.kind !== "variable"),
    imports: Number(!definition && imports.some(({ startLine }) => start <= startLine && startLine <= end)),
    continuation: Number(callable && start > definition.signatureEndLine),
    variable: Number(definition?.kind === "variable" || definition?.kind === "macro"),
    outside: Number(!definition),
    private: Number(callable && !definition.exported),
    special: Number(/^(__\w+__|constructor|new)$/.test(definition?.name ?? "")),
    inlineTest: Number(INLINE_TEST.test(definition?.qualifiedName ?? "")),
  };
}

function frameSignals(
  definition: Definition | undefined,
  { span: [start, end] }: Piece,
  frames: readonly PlacedFrame[],
): Signals {
  const signals = { frameName: 0, frameLine: 0 };
  for (const { name, line, closeness } of frames) {
    const sameName = name !== undefined && name === definition?.name;
    if (sameName) signals.frameName = Math.max(signals.frameName, Math.sqrt(closeness));
    // Line numbers drift between versions, so a line counts only where the frame's name does not speak against it.
    if (line !== undefined && start <= line && line <= end && (sameName || name === undefined)) {
      signals.frameLine = Math.max(signals.frameLine, Math.sqrt(closeness));
    }
  }
  return signals;
}
