// What is on the screen: finished work for the scrollback, and below it the work in progress or a question.
import { cloneElement, type ReactElement } from "react";
import { throwIfInterrupted } from "../src/core/errors.ts";
import { abandonOnAbort } from "../src/present/interruption.ts";
import type { Text } from "../src/present/text.ts";
import { Store } from "./hooks/store.ts";

/** An empty string is a gap. Gaps never come in pairs. */
export type Block = Text | ReactElement;

interface Shown {
  readonly finished: Block[];
  readonly work?: ReactElement;
  /** Hides the work, and takes its keys. */
  readonly question?: ReactElement;
}

export class Display extends Store<Shown> {
  #lastKey = 0;

  constructor() {
    super({ finished: [] });
  }

  /** Adds to the scrollback, for good. */
  print(...blocks: readonly Block[]): void {
    if (blocks.length === 0) return;
    const finished = [...this.get().finished];
    for (const block of blocks) if (block !== "" || finished.at(-1) !== "") finished.push(block);
    this.update({ finished });
  }

  /** Shows `element` until the result is disposed of. */
  follow(element: ReactElement): Disposable {
    const earlier = this.get().work;
    this.update({ work: this.#keyed(element) });
    return { [Symbol.dispose]: () => this.#close({ work: earlier }) };
  }

  /** Shows a panel until it answers. */
  async ask<T>(signal: AbortSignal, panel: (answer: (value: T) => void) => ReactElement): Promise<T> {
    throwIfInterrupted(signal);
    const { promise, resolve } = Promise.withResolvers<T>();
    const question = this.#keyed(panel(resolve));
    this.update({ question });
    try {
      return await abandonOnAbort(promise, signal);
    } finally {
      if (this.get().question === question) this.#close({ question: undefined });
    }
  }

  /** A panel starts afresh, unless it has the key of the one before it. */
  #keyed(panel: ReactElement): ReactElement {
    return cloneElement(panel, { key: panel.key ?? ++this.#lastKey });
  }

  /** The next question often follows at once, and a frame between the two would flicker. */
  #close(change: Partial<Shown>): void {
    this.updateQuietly(change);
    setTimeout(() => this.update());
  }
}
