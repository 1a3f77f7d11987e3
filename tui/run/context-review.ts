import type { ContextAnswer, ContextReview } from "../../src/core/ask-user.ts";
import { some } from "../../src/core/format.ts";
import { ContextInspector, type InspectorAnswer } from "../panels/context-inspector.ts";
import { filePicker } from "../panels/file-picker.ts";
import { dim, dotted } from "../styled.ts";
import { MARKS, rowLines } from "../views/rows.ts";
import type { Asker } from "./asker.ts";
import type { RunView } from "./run-view.ts";

/** Long enough to reach for a key, and short enough for a command that was meant to run by itself. */
const COUNTDOWN_MS = 4_000;

/** The rounds of one review: the engine asks again after each change, and the inspector stays up meanwhile. */
export class ContextReviewer implements Disposable {
  readonly #asker: Asker;
  readonly #view: RunView;
  readonly #countsDown: boolean;
  #inspector: ContextInspector | undefined;
  #held: Disposable | undefined;

  constructor(asker: Asker, view: RunView, countsDown: boolean) {
    this.#asker = asker;
    this.#view = view;
    this.#countsDown = countsDown;
  }

  async review(review: ContextReview): Promise<ContextAnswer> {
    const { display, signal, names, stop } = this.#asker;
    const inspector = this.#inspector ?? this.#start(review);
    for (;;) {
      const answer = await this.#ask(inspector, review);
      if (answer.action === "stop") stop();
      else if (answer.action === "continue") return this.#finish(review);
      else if (answer.action === "change") return answer;
      const likely = review.candidates.map(({ path }) => path);
      const pin = await display.ask(signal, filePicker({ title: "Add to the context", names, likely }));
      if (pin.length > 0) return { action: "change", pin };
    }
  }

  [Symbol.dispose](): void {
    this.#held?.[Symbol.dispose]();
    this.#held = this.#inspector = undefined;
    this.#view.hidesRetrieval = false;
  }

  #start(review: ContextReview): ContextInspector {
    const inspector = this.#inspector = new ContextInspector(review);
    if (this.#countsDown) inspector.startsAt = Date.now() + COUNTDOWN_MS;
    this.#held = this.#asker.display.follow(inspector);
    this.#view.hidesRetrieval = true;
    return inspector;
  }

  async #ask(inspector: ContextInspector, review: ContextReview): Promise<InspectorAnswer> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      return await this.#asker.display.ask<InspectorAnswer>(this.#asker.signal, (answer) => {
        timer = setTimeout(() => inspector.startsAt && answer({ action: "continue" }), COUNTDOWN_MS);
        return inspector.open(review, answer);
      });
    } finally {
      clearTimeout(timer);
    }
  }

  #finish({ files, dropped }: ContextReview): ContextAnswer {
    const { display } = this.#asker;
    const pinned = files.filter((file) => file.pinned).map(({ path }) => path);
    const detail = dotted(
      some(files.map(({ path }) => path)) || "no file",
      pinned.length > 0 && dim(`pinned ${some(pinned)}`),
      dropped.length > 0 && dim(`dropped ${some(dropped)}`),
    );
    display.printAll(rowLines({ mark: MARKS.done, label: "Sources", detail }, display.room.columns));
    this[Symbol.dispose]();
    return { action: "continue" };
  }
}
