// Never nothing: what a context holds where the stages' choices are a guess, or there are none.
import { type Choice, filesWithin, Selection } from "../packing/selection.ts";
import { isGuess, type RetrievalState, type StageContext } from "../stage.ts";
import { centralFiles } from "./central-files.ts";
import { type Preface, roomUnder, writePreface } from "./preface.ts";
import { wholeCode } from "./whole-code.ts";

export interface Fallback extends Preface {
  readonly choices: readonly Choice[];
}

/** A map takes its `share` of the budget from the code, and whatever the code leaves, up to `most` tokens. */
interface MapSize {
  readonly share: number;
  readonly most: number;
}

const MAP_SIZES = {
  /** The map is the best that there is. */
  untied: { share: 0.5, most: 2_500 },
  /** The code rests on a model's words, or a question is about all of the project. */
  beside: { share: 0.25, most: 1_200 },
  /** The right file is often among those shown. */
  doubtful: { share: 0.08, most: 600 },
  whole: { share: 0, most: 600 },
} as const satisfies Record<string, MapSize>;
const LEAST_MAP = { tokens: 150, share: 0.4 } as const;
/** What a model is made to read of code that nothing ties to the task. */
const MOST_GUESSED_TOKENS = 3_000;

/** Leaves the choices as they are where the evidence is good. */
export async function withFallback(
  state: RetrievalState,
  context: StageContext,
  chosen: readonly Choice[],
  notes: ReadonlyMap<string, string>,
): Promise<Fallback> {
  const { repository, request, tokens } = context;
  const isWeak = isGuess(state, context);
  const isEmpty = filesWithin(tokens, chosen.slice(0, 1), notes).length === 0;
  if (!isWeak && !isEmpty && !state.searchWords && !request.isAboutTheWhole) {
    return { preface: "", hasMap: false, choices: chosen };
  }
  const whole = isWeak ? wholeCode(context) : undefined;
  const isUntied = isEmpty || (isWeak && state.isTied === false);
  const choices = whole
    ? [...chosen, ...await wholeFiles(whole.files.map(({ path }) => path), state, context)]
    : within(isUntied && request.stopsEarly ? MOST_GUESSED_TOKENS : tokens, chosen, notes);

  const isBeside = state.searchWords || request.isAboutTheWhole;
  const { share, most } = MAP_SIZES[whole ? "whole" : isUntied ? "untied" : isBeside ? "beside" : "doubtful"];
  const least = whole ? 0 : Math.min(LEAST_MAP.tokens, tokens * LEAST_MAP.share);
  const spare = tokens - new Selection(notes, choices).tokens;
  const preface = await writePreface(repository, {
    tokens: Math.floor(Math.min(most, Math.max(least, tokens * share, spare))),
    isWeak,
    hasMap: !whole?.isEveryFile,
    likely: state.ranking.map(({ path }) => path),
    exclude: request.exclude,
  });
  return { ...preface, choices: within(roomUnder(preface.preface, tokens), choices, notes) };
}

function within(tokens: number, choices: readonly Choice[], notes: ReadonlyMap<string, string>): Choice[] {
  const selection = new Selection(notes);
  return choices.filter((choice) => selection.add(choice, tokens));
}

async function wholeFiles(
  paths: readonly string[],
  { ranking }: RetrievalState,
  { repository }: StageContext,
): Promise<Choice[]> {
  const order = new Set([...ranking, ...centralFiles(repository)].map(({ path }) => path));
  const sources = await repository.knowledge.sources([...order].filter((path) => paths.includes(path)));
  const reason = "the evidence is weak, and all of the code fits";
  return sources.map((source) => ({ source, spans: [[1, source.lines.length]], tier: "supporting", reason }));
}
