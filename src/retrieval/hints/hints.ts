// Evidence from outside the task's words: what a failing test executes, and what the user is working on.
import type { StageContext } from "../stage.ts";
import { executionHints } from "./execution.ts";
import { recentWorkHints } from "./recent-work.ts";
import type { Hints } from "./types.ts";

export type { Hints };

export function gatherHints({ request: { executed, recentWork }, repository }: StageContext): Hints {
  const all = [
    ...executed ? [executionHints(executed, repository)] : [],
    ...recentWork ? [recentWorkHints(recentWork, repository)] : [],
  ];
  return {
    paths: [...new Set(all.flatMap(({ paths }) => paths))],
    ofFile: (path) => all.reduce((sum, hints) => sum + hints.ofFile(path), 0),
    ofPieces(source, pieces, evidence): number[] {
      const offsets = all.map((hints) => hints.ofPieces(source, pieces, evidence));
      return pieces.map((_, piece) => offsets.reduce((sum, own) => sum + own[piece], 0));
    },
    reasonsFor: (path) => all.flatMap((hints) => hints.reasonsFor(path)),
  };
}
