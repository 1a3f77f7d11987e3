import { bm25, inverseFrequency } from "../../knowledge/bm25.ts";
import type { SourceFile } from "../../knowledge/source-file.ts";
import { type Definition, isFunction } from "../../languages/types.ts";
import type { Evidence } from "./gather.ts";
import type { PlacedFrame } from "./named.ts";
import { type PastChange, pastChangeSignals } from "./past-changes.ts";
import { linkPieces } from "./piece-links.ts";
import { nameSignals } from "./piece-names.ts";
import { wordsOfMatchingTests } from "./piece-tests.ts";
import { PieceReader, type PieceText } from "./piece-text.ts";
import type { Repository } from "./repository.ts";
import { relativeToBest } from "./sheet.ts";
import type { MeasuredPiece, Piece, Signals } from "./types.ts";

const INLINE_TEST = /(?:^|\.)tests?(?:\.|_)/;
/** A word of the matching tests that is worth less is one that many tests use. */
const TELLING_TEST_WORD = 0.5;

/** Cuts each file into pieces and measures them against the task. */
export async function measurePieces(
  sources: readonly SourceFile[],
  { positions, kinds }: Repository,
  { task, queries, inFiles, frames }: Evidence,
  pastChanges: Promise<readonly PastChange[]>,
): Promise<MeasuredPiece[][]> {
  const reader = new PieceReader(task, queries.terms);
  const byFile = sources.map((source) => reader.read(source));
  const texts = byFile.flat();
  const kindOf = texts.map(({ source }) => kinds[positions.get(source.path)!]);
  const idf = (term: number): number =>
    (inverseFrequency(inFiles.text, term) + inverseFrequency(reader.matches, term)) / 2;
  const raw = [queries.whole, queries.title, queries.prose].map((query) => bm25(reader.matches, query, { idf }));
  const [text, title, prose] = raw.map((scores) => relativeToBest(scores, (i) => kindOf[i] === "source"));
  const rarityOfPhrases = rarity(texts, ({ phrases }) => phrases);
  const links = linkPieces(texts);
  const namesIn = nameSignals(task, queries, idf);

  const isInlineTest = texts.map(({ source, piece }) =>
    INLINE_TEST.test(source.definitions[piece.definition]?.qualifiedName ?? "")
  );
  const isTest = (i: number): boolean => kindOf[i] === "test" || isInlineTest[i];
  const tested = wordsOfMatchingTests(texts, raw[0], raw[1], isTest);
  const codeNames = task.mentions.filter(({ asCode }) => asCode);
  const wordSets = [
    codeNames.map(({ name }) => name),
    codeNames.filter(({ inProse }) => inProse).map(({ name }) => name),
    tested.keys().filter((word) => tested.get(word)! > TELLING_TEST_WORD),
  ].map((words) => new Set(words));

  const changes = await pastChanges;
  let offset = 0;
  return sources.map((source, f) => {
    const { definitions, imports, path } = source;
    const own = byFile[f];
    const pieces = own.map(({ piece }) => piece);
    const ownFrames = frames.filter(({ file }) => file === positions.get(path));
    const inFile = (scores: Float64Array): Float64Array => relativeToBest(scores.subarray(offset, offset + own.length));
    const [textInFile, titleInFile] = [inFile(text), inFile(title)];
    const ofDefinition = bestOfEachDefinition(pieces, (i) => (textInFile[i] + titleInFile[i]) / 2);
    const [usesNamed, usesNamedInProse, usesTested] = wordSets.map((set) =>
      rarity(own, ({ words }) => set.intersection(words))
    );
    const namesOf = namesIn(source);
    const { similarChange, recentChange } = pastChangeSignals(source, pieces, changes.filter((it) => it.path === path));
    return own.map((read, i): MeasuredPiece => {
      const { span, definition: position, tokens } = read.piece;
      const [start, end] = span;
      const definition = definitions[position] as Definition | undefined;
      const owner = definitions[definition?.parent ?? -1] as Definition | undefined;
      const [at, callable] = [offset++, isFunction(definition)];
      const signals: Signals = {
        length: queries.length,
        prose: prose[at],
        textInFile: textInFile[i],
        titleInFile: titleInFile[i],
        inMatchingDefinition: ofDefinition.get(position) ?? 0,
        phrases: rarityOfPhrases[at],
        usesNamed: usesNamed[i],
        usesNamedInProse: usesNamedInProse[i],
        usesTested: usesTested[i],
        testedOwner: tested.get(owner?.name ?? "") ?? 0,
        similarChange: similarChange[i],
        recentChange: recentChange[i],
        size: Math.log(tokens + 5),
        density: read.words.size / (tokens + 5),
        comments: read.commentShare,
        branches: Math.log1p(read.branches),
        returns: Number(read.words.has("return")),
        callable: Number(callable),
        endsOwner: Number(end >= (owner?.endLine ?? Infinity)),
        typeBody: Number(definition !== undefined && !callable && definition.kind !== "variable"),
        imports: Number(!definition && imports.some(({ startLine }) => start <= startLine && startLine <= end)),
        continuation: Number(callable && start > definition!.signatureEndLine),
        inlineTest: Number(isInlineTest[at]),
      };
      Object.assign(signals, namesOf(position), frameSignals(definition, read.piece, ownFrames));
      return { span, definition: position, tokens, signals, uses: links[at].uses, copies: links[at].copies };
    });
  });
}

/** One part of a long definition speaks for its other parts. */
function bestOfEachDefinition(pieces: readonly Piece[], scoreOf: (piece: number) => number): Map<number, number> {
  const best = new Map<number, number>();
  pieces.forEach(({ definition }, i) => {
    if (definition >= 0) best.set(definition, Math.max(best.get(definition) ?? 0, scoreOf(i)));
  });
  return best;
}

/** Scores what each piece shares with the task, each item by how few pieces share it. */
function rarity<T>(texts: readonly PieceText[], itemsOf: (text: PieceText) => Iterable<T>): number[] {
  const shared = texts.map((text) => [...itemsOf(text)]);
  const holders = new Map<T, number>();
  for (const items of shared) for (const item of items) holders.set(item, (holders.get(item) ?? 0) + 1);
  return shared.map((items) => Math.log1p(items.reduce((sum, item) => sum + 1 / holders.get(item)!, 0)));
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
