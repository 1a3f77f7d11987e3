import { bm25, inverseFrequency, type Query } from "../../knowledge/bm25.ts";
import type { SourceFile } from "../../knowledge/source-file.ts";
import { countTerms } from "../../knowledge/terms.ts";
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

/** Cuts each file into pieces and measures them against the task. */
export function measurePieces(
  sources: readonly SourceFile[],
  { positions, isSource }: Repository,
  { task, queries, inFiles, frames }: Evidence,
  changes: readonly PastChange[],
): MeasuredPiece[][] {
  const reader = new PieceReader(task, queries.terms);
  const byFile = sources.map((source) => reader.read(source));
  const texts = byFile.flat();
  const counts = (i: number): boolean => isSource(positions.get(texts[i].source.path)!);
  const idf = (term: number): number => (inverseFrequency(inFiles, term) + inverseFrequency(reader.matches, term)) / 2;
  const scoresOf = (query: Query): Float64Array => relativeToBest(bm25(reader.matches, query, { idf }), counts);
  const [text, title, prose] = [queries.whole, queries.title, queries.prose].map(scoresOf);
  const rarityOfPhrases = rarity(texts, ({ phrases }) => phrases);
  const mentions = new Map(task.mentions.map((mention) => [mention.name, mention]));

  const links = linkPieces(texts);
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
    const naming = namingSignals(source, mentions, queries, idf);
    const { similarChange, recentChange } = pastChangeSignals(source, own.map(({ piece }) => piece), ownChanges);
    return own.map((read, i): MeasuredPiece => {
      const { piece } = read;
      const at = offset++;
      const signals: Signals = {
        text: text[at],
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
): (definition: number) => Signals {
  const namesakes = Map.groupBy(definitions, ({ name }) => name);
  const worthOf = (name: string | undefined, where: (mention: Mention) => boolean): number => {
    const mention = mentions.get(name ?? "");
    return mention && where(mention) ? (mention.asCode ? 1 : PLAIN_WORD_WORTH * 2) : 0;
  };
  const sharedWords = (name: string, query: Query): number =>
    Math.log1p([...countTerms(name).keys()].reduce((sum, term) => query.has(term) ? sum + idf(term) : sum, 0));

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
    inlineTest: Number(/(?:^|\.)tests?(?:\.|_)/.test(definition?.qualifiedName ?? "")),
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
