// Each screen as text, at three sizes. Colour is left out, so the bar is drawn as it is without it.
import { createElement } from "react";
import { TaskDraft } from "../../tui/panels/task-draft.ts";
import { TaskEditor } from "../../tui/panels/task-editor.tsx";
import { ContextReviewer } from "../../tui/run/context-review.tsx";
import { escalate } from "../../tui/run/escalation.tsx";
import { takeEvent } from "../../tui/run/finished.tsx";
import { reviewPatch } from "../../tui/run/patch-review.tsx";
import { startedRun } from "../../tui/run/run-state.ts";
import { RunView } from "../../tui/run/run-view.tsx";
import { Steps } from "../../src/core/steps.ts";
import { Attention } from "../../tui/attention.ts";
import { AnswerFlow } from "../../tui/run/answer.tsx";
import { Steering } from "../../tui/run/steering.tsx";
import { Store } from "../../tui/hooks/store.ts";
import { AGENT, ANSWER, contextReview, ESCALATION, PATCH_REVIEW, PLANNING, SOLVING } from "./samples.ts";
import { assertSnapshot, stage } from "./support.ts";

const SIZES = [{ columns: 80, rows: 24 }, { columns: 200, rows: 50 }, { columns: 35, rows: 15 }];

function screens(name, draw) {
  Deno.test(`the screen of ${name.replaceAll("-", " ")}`, async () => {
    const shots = [];
    for (const size of SIZES) {
      await using ui = stage({ ...size, colour: false });
      using _held = await draw(ui);
      shots.push(`──── ${size.columns}×${size.rows}\n${await ui.screen()}\n`);
    }
    assertSnapshot(name, shots.join("\n"));
  });
}

function follow(ui, events) {
  const realNow = Date.now;
  let now = 0;
  Date.now = () => now;
  const run = new Store(startedRun("Starting"));
  const answer = new AnswerFlow(ui.display, false);
  const steering = new Steering(new TaskDraft(ui.names, {}), new Steps(), new Attention(() => {}));
  for (const event of events) {
    now += event.type === "model.delta" ? 700 : 20;
    answer.hear(event);
    takeEvent(ui.display, run, event);
  }
  ui.display.follow(createElement(RunView, { run, steering, keys: () => steering.keys(), answer: answer.view }));
  return { [Symbol.dispose]: () => Date.now = realNow };
}

screens("a-task-with-completions", async (ui) => {
  const draft = new TaskDraft(ui.names, {});
  ui.display.ask(ui.signal, (onAnswer) => createElement(TaskEditor, { draft, onAnswer }));
  await ui.paste("The total ignores the discount, although the receipt prints it.\n");
  await ui.type("See @cart");
});

screens("a-second-attempt", (ui) => follow(ui, SOLVING));

screens("an-agent-with-a-correction", async (ui) => {
  const following = follow(ui, AGENT);
  await ui.type("leave the receipt alone\r");
  await ui.type("and the tax");
  return following;
});

screens("an-answer-streaming", (ui) =>
  follow(ui, [
    { type: "model.started", purpose: "ask", model: "coder", prompt_tokens: 900 },
    ...ANSWER.match(/\s*\S+/g).flatMap((
      text,
    ) => [{ type: "model.delta", text }, { type: "answer.delta", part: 0, text }]),
  ]));

screens("running-tests", (ui) =>
  follow(ui, [
    { type: "check.started", purpose: "suite", command: "pytest -q" },
    { type: "check.output", text: Array.from({ length: 40 }, (_, i) => `tests/test_${i}.py ....\n`).join("") },
  ]));

screens(
  "a-download",
  (ui) =>
    follow(ui, [{
      type: "progress",
      label: "Downloading",
      done: 9e8,
      total: 27e8,
      unit: "bytes",
      remaining_ms: 95_000,
    }]),
);

screens("a-quorum", (ui) => follow(ui, PLANNING));

screens("the-inspector-after-a-drop", async (ui) => {
  const reviewer = new ContextReviewer(ui, false);
  const answer = reviewer.review(contextReview({ pinned: ["shop/cart.py"] }));
  await ui.press("down", "d");
  reviewer.review(contextReview({ pinned: ["shop/cart.py"], dropped: (await answer).drop }));
  return reviewer;
});

screens("an-escalation", (ui) => void escalate(ui, ESCALATION));

screens("the-file-picker", async (ui) => {
  escalate(ui, ESCALATION);
  await ui.press("f", "c", "a", "tab");
});

screens("a-patch-review", (ui) => void reviewPatch(ui, PATCH_REVIEW));
