// When work that runs by itself may turn to the user, and whether they have to be called back for it.
import { setTimeout as sleep } from "node:timers/promises";
import { abandonOnAbort } from "../src/present/interruption.ts";

/** After so long without a key, the user has turned to something else. */
const AWAY_MS = 10_000;
/** A question takes single letters, so one that came up in the middle of a sentence would be answered by it. */
const TYPING_PAUSE_MS = 1_500;

export class Attention {
  #seenAt: number;
  #typedAt = -Infinity;
  #reading: Promise<unknown> | undefined;

  constructor(private readonly ring: () => void, private readonly now: () => number = Date.now) {
    this.#seenAt = now();
  }

  /** `isUnfinished` says that more keys are likely to follow. */
  keyPressed(isUnfinished: boolean = false): void {
    this.#seenAt = this.now();
    this.#typedAt = isUnfinished ? this.#seenAt : -Infinity;
  }

  /** The user looks at something else until `reading` settles. */
  heldBy(reading: Promise<unknown>): void {
    this.#reading = reading.catch(() => {}).then(() => (this.#reading = undefined, this.keyPressed()));
  }

  /** Rings the bell if the user is away. */
  call(): void {
    if (this.now() - this.#seenAt >= AWAY_MS) this.ring();
    this.#seenAt = this.now();
  }

  /** Puts a question once the user is free for it. */
  async ask<T>(signal: AbortSignal, question: () => Promise<T>): Promise<T> {
    this.call();
    while (this.#reading || this.now() - this.#typedAt < TYPING_PAUSE_MS) {
      await abandonOnAbort(this.#reading ?? sleep(50), signal);
    }
    return await question().finally(() => this.keyPressed());
  }
}
