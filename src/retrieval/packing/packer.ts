// Spends a budget on pieces by probability per token, and says for each what it brings along.
import type { Tier } from "../../core/events.ts";
import { isFunction } from "../../languages/types.ts";
import type { LikelyPiece, ScopedFile, StageContext } from "../stage.ts";
import type { Span } from "../types.ts";
import type { Focus } from "./companions.ts";
import { type Choice, headsOf, type Selection } from "./selection.ts";

export interface Offer {
  readonly file: ScopedFile;
  readonly piece: LikelyPiece;
  /** Probability per token. */
  readonly value: number;
}

/** What showing a piece costs beyond its own lines, in gap marks and heads, on average. */
export const OVERHEAD_TOKENS: number = 20;
/** Above 1, because half of a fix is no use: the rest of a likely file is worth more than a taste of another. */
const FOCUS = 1.3;
/** A file with at least this share of the best file's probability is one to edit, not only to read. */
const PRIMARY_SHARE = 0.25;
/** Less likely than this, a piece is noise even if there is room. */
const MIN_PROBABILITY = 1e-6;

export class Packer {
  readonly #offers: readonly Offer[];

  constructor(
    readonly selection: Selection,
    readonly ranking: readonly ScopedFile[],
    private readonly context: StageContext,
  ) {
    this.#offers = ranking.flatMap(offersOf).sort((a, b) => b.value - a.value);
  }

  #tierOf({ path, score }: ScopedFile): Tier {
    const best = this.ranking.reduce((highest, file) => Math.max(highest, file.score), 0);
    const isPinned = this.context.pins.some((pin) => pin.path === path);
    return isPinned || score >= best * PRIMARY_SHARE ? "primary" : "supporting";
  }

  /** Adds the best pieces that fit within `limit`, as long as each token brings at least this much probability. */
  fillWhileWorth(leastWorth: number, limit: number): void {
    this.fill(
      limit,
      ({ file, piece, value }) => value >= leastWorth && file.score * piece.probability >= MIN_PROBABILITY,
    );
  }

  /** Adds the best pieces that fit within `limit`, of those that `among` admits. */
  fill(limit: number, among: (offer: Offer) => boolean, reason?: string): void {
    for (const offer of this.#offers) {
      const { file, piece } = offer;
      if (!among(offer)) continue;
      if (this.selection.shows(file.path, ...piece.span)) continue;
      if (this.selection.tokens + piece.tokens / 2 > limit) continue;
      this.show(file, piece.span, piece.definition, limit, reason);
    }
  }

  /** Shows lines with the heads of the definitions around them. */
  show(file: ScopedFile, span: Span, definition: number, limit: number, reason: string = file.reasons[0]): boolean {
    const spans = [span, ...headsOf(file.source, definition)];
    return this.selection.add({ source: file.source, spans, tier: this.#tierOf(file), reason }, limit);
  }

  /** The limit that allows a share of the budget more, or `least` tokens more, as far as the budget goes. */
  limitFor(share: number, least: number = 0): number {
    const { tokens } = this.context;
    return Math.min(tokens, this.selection.tokens + Math.max(tokens * share, least));
  }

  /** Adds as many of the choices as fit within `limit`, and at most `count`. */
  addSome(choices: readonly Choice[], limit: number, count: number = Infinity): void {
    for (const choice of choices) if (this.selection.add(choice, limit) && --count === 0) return;
  }

  /** The likeliest function, by the probability of all its pieces. */
  focus(): Focus | undefined {
    const functions = this.ranking.flatMap((file) =>
      [...Map.groupBy(file.pieces, ({ definition }) => definition)].map(([position, pieces]) => {
        const probability = file.score * pieces.reduce((sum, piece) => sum + piece.probability, 0);
        return { file, definition: file.source.definitions[position], position, probability };
      })
    ).filter(({ definition }) => isFunction(definition));
    return functions.sort((a, b) => b.probability - a.probability)[0];
  }
}

function offersOf(file: ScopedFile): Offer[] {
  return file.pieces.map((piece) => {
    const value = file.score ** FOCUS * piece.probability / (piece.tokens + OVERHEAD_TOKENS);
    return { file, piece, value };
  });
}
