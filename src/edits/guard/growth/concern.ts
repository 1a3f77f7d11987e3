import type { Tree } from "../tree.ts";

/** Why a change may weaken the tests that were there. */
export interface Concern {
  /** If not, the change is allowed and flagged. */
  readonly certain: boolean;
  /** Follows "it": "changes `assert total == 6`". */
  readonly what: string;
}

export function weakens(what: string): Concern {
  return { certain: true, what };
}

export function doubt(what: string): Concern {
  return { certain: false, what };
}

export function quoted({ text }: Pick<Tree, "text">): string {
  return `\`${text.trim().split(/\r?\n/)[0].slice(0, 80).toWellFormed()}\``;
}
