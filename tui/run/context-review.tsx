import type { ReactElement } from "react";
import type { ContextAnswer, ContextReview } from "../../src/core/ask-user.ts";
import { some } from "../../src/core/format.ts";
import { dim, dotted } from "../../src/present/text.ts";
import { Row } from "../components/row.tsx";
import { Store } from "../hooks/store.ts";
import { pickFiles } from "../panels/ask.tsx";
import { ContextInspector, type Inspection, type InspectorAnswer, nextRound } from "../panels/context-inspector.tsx";
import type { Asker } from "./asker.tsx";

/** Long enough to reach for a key, and short enough for a command that was meant to run by itself. */
const COUNTDOWN_MS = 4_000;

/** The rounds of one review: the engine asks again after each change, and the inspector stays up meanwhile. */
export class ContextReviewer implements Disposable {
  #open: { inspection: Store<Inspection>; held: Disposable } | undefined;

  constructor(private readonly asker: Asker, private readonly countsDown: boolean) {}

  get isOpen(): boolean {
    return !!this.#open;
  }

  async review(review: ContextReview): Promise<ContextAnswer> {
    const { display, signal, stop } = this.asker;
    this.#open?.inspection.update(nextRound(this.#open.inspection.get(), review));
    const inspection = this.#open?.inspection ?? this.#start(review);
    for (;;) {
      const answer = await display.ask<InspectorAnswer>(signal, (answer) => inspector(inspection, answer));
      if (answer.action === "stop") stop();
      else if (answer.action === "continue") return this.#finish(review);
      else if (answer.action === "change") return answer;
      const pin = await pickFiles(this.asker, "Add to the context", review.candidates.map(({ path }) => path));
      if (pin.length > 0) return { action: "change", pin };
    }
  }

  [Symbol.dispose](): void {
    this.#open?.held[Symbol.dispose]();
    this.#open = undefined;
  }

  #start(review: ContextReview): Store<Inspection> {
    const startsAt = this.countsDown ? Date.now() + COUNTDOWN_MS : undefined;
    const inspection = new Store<Inspection>({ review, index: 0, startsAt });
    this.#open = { inspection, held: this.asker.display.follow(inspector(inspection)) };
    return inspection;
  }

  #finish({ files, dropped }: ContextReview): ContextAnswer {
    const pinned = files.filter((file) => file.pinned).map(({ path }) => path);
    const detail = dotted(
      some(files.map(({ path }) => path)) || "no file",
      pinned.length > 0 && dim(`pinned ${some(pinned)}`),
      dropped.length > 0 && dim(`dropped ${some(dropped)}`),
    );
    this[Symbol.dispose]();
    this.asker.display.print(<Row label="Sources">{detail}</Row>);
    return { action: "continue" };
  }
}

/** With one key for all the rounds, its list stays scrolled as it is. */
function inspector(inspection: Store<Inspection>, onAnswer?: (answer: InspectorAnswer) => void): ReactElement {
  return <ContextInspector key="inspector" inspection={inspection} onAnswer={onAnswer} />;
}
