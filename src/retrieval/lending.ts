// A fix seldom stays in one piece, so likely pieces lend weight to those that they call, stand near or are copied in.
import type { MeasuredPiece, Reading, Signals } from "./evidence/types.ts";
import { softmax, TINY } from "./scoring.ts";

/** What a likely file lends its imports, which a change to any part of it may have to extend. */
const IMPORTS_SHARE = 0.02;
/** In pieces, on each side. */
const NEAR = 5;

/** The rows of the `joint` model, for each reading. `files` has the readings' probabilities. */
export function jointSignals(
  readings: readonly Reading[],
  files: readonly number[],
  pieceLogits: readonly (readonly number[])[],
): Signals[][] {
  const inFile = pieceLogits.map(softmax);
  const own = inFile.flatMap((shares, file) => shares.map((share) => share * files[file]));
  const { users, calledBy, calls } = lendAlongUses(readings.flatMap(({ pieces }) => pieces), own);

  let offset = 0;
  return readings.map(({ pieces }, file) => {
    const size = pieces.reduce((sum, { tokens }) => sum + tokens, 1);
    const within = (reach: number, i: number): number => {
      let sum = 0;
      for (let step = 1; step <= reach; step++) sum += (inFile[file][i - step] ?? 0) + (inFile[file][i + step] ?? 0);
      return files[file] * sum / reach;
    };
    return pieces.map(({ copies, tokens, signals }, i) => {
      const at = offset++;
      const lift = (lent: number): number => Math.log1p(lent / (own[at] + 1e-9));
      return {
        piece: Math.log(inFile[file][i] + TINY),
        users: Math.log1p(users[at]),
        inLikelyFile: lift(files[file] * tokens / size),
        importsOfLikely: lift(files[file] * signals.imports * IMPORTS_SHARE),
        besideLikely: lift(within(1, i)),
        nearLikely: lift(within(NEAR, i)),
        calledByLikely: lift(calledBy[at]),
        callsLikely: lift(calls[at]),
        copyOfLikely: lift(copies.reduce((sum, other) => sum + own[other], 0)),
      };
    });
  });
}

function lendAlongUses(
  pieces: readonly MeasuredPiece[],
  probabilities: readonly number[],
): Record<"users" | "calledBy" | "calls", Float64Array> {
  const [users, calledBy, calls] = Array.from({ length: 3 }, () => new Float64Array(pieces.length));
  for (const { uses } of pieces) for (const used of uses) users[used]++;
  pieces.forEach(({ uses }, i) => {
    for (const used of uses) {
      calledBy[used] += probabilities[i] / Math.sqrt(uses.length);
      calls[i] += probabilities[used] / Math.sqrt(users[used]);
    }
  });
  return { users, calledBy, calls };
}
