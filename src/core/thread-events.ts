export type TurnKind = "solve" | "ask";

export type ThreadEvent =
  /** `turn` counts from 1. `follows` is the start of what the turn before it asked. */
  | {
    readonly type: "turn.started";
    readonly thread_id: string;
    readonly turn: number;
    readonly kind: TurnKind;
    readonly follows: string | null;
  }
  /** The next piece of an answer. Pieces with another `part` begin a new paragraph, and only the last part is the answer. */
  | { readonly type: "answer.delta"; readonly part: number; readonly text: string };
