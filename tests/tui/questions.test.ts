import assert from "node:assert/strict";
import { InterruptedError } from "../../src/core/errors.ts";
import { Attention } from "../../tui/attention.ts";
import { afterStop, commandQuestion } from "../../tui/run/agent-questions.tsx";
import { prompterOf } from "../../tui/run/asker.tsx";
import { ContextReviewer } from "../../tui/run/context-review.tsx";
import { escalate } from "../../tui/run/escalation.tsx";
import { reviewPatch } from "../../tui/run/patch-review.tsx";
import { contextReview, ESCALATION, PATCH_REVIEW } from "./samples.ts";
import { stage } from "./support.ts";

/** The answer to a question after these keys. */
async function answerTo(ask, keys) {
  await using ui = stage();
  const [answer] = await Promise.all([ask(ui), ui.press(...keys.split(" "))]);
  return answer;
}

async function inspect(ui) {
  using reviewer = new ContextReviewer(ui, false);
  return await reviewer.review(contextReview({ pinned: ["tests/test_cart.py"] }));
}

Deno.test("the inspector pins, unpins, drops and adds", async () => {
  assert.deepEqual(await answerTo(inspect, "enter"), { action: "continue" });
  assert.deepEqual(await answerTo(inspect, "p"), { action: "change", pin: ["shop/cart.py"] });
  assert.deepEqual(await answerTo(inspect, "down p"), { action: "change", unpin: ["tests/test_cart.py"] });
  assert.deepEqual(await answerTo(inspect, "d"), { action: "change", drop: ["shop/cart.py"] });
  assert.deepEqual(await answerTo(inspect, "up d p"), { action: "change", pin: ["shop/tax.py"] });
  assert.deepEqual(await answerTo(inspect, "a esc a r e a d enter"), { action: "change", pin: ["README.md"] });
  await assert.rejects(answerTo(inspect, "esc"), InterruptedError);
});

Deno.test("any key stops the inspector's countdown", async () => {
  await using ui = stage();
  using reviewer = new ContextReviewer(ui, true);
  const answer = reviewer.review(contextReview());
  assert.match(await ui.screen(), /starts in \d s/);
  await ui.press("x");
  assert.doesNotMatch(await ui.screen(), /starts in/);
  await ui.press("enter");
  assert.deepEqual(await answer, { action: "continue" });
});

Deno.test("an escalation takes files, words, continue or stop", async () => {
  const ask = (ui) => escalate(ui, ESCALATION);
  assert.deepEqual(await answerTo(ask, "enter enter"), { action: "files", files: ["shop/tax.py"] });
  assert.deepEqual(await answerTo(ask, "f tab r e a d tab enter"), {
    action: "files",
    files: ["shop/tax.py", "README.md"],
  });
  assert.deepEqual(await answerTo(ask, "f z z enter esc a s o enter"), { action: "answer", text: "so" });
  assert.deepEqual(await answerTo(ask, "a esc c"), { action: "continue" });
  assert.deepEqual(await answerTo(ask, "esc"), { action: "stop" });
});

Deno.test("a patch is applied, saved or rejected, and Enter applies only a proven one", async () => {
  const review = (status) => (ui) => reviewPatch(ui, { ...PATCH_REVIEW, status });
  assert.deepEqual(await answerTo(review("solved"), "enter"), { action: "apply" });
  assert.deepEqual(await answerTo(review("partial"), "enter"), { action: "save" });
  assert.deepEqual(await answerTo(review("unverified"), "t a"), { action: "apply" });
  assert.deepEqual(await answerTo(review("solved"), "r esc esc"), { action: "save" });
  assert.deepEqual(await answerTo(review("solved"), "r n o enter"), { action: "reject", remark: "no" });
});

Deno.test("a paste chooses nothing", async () => {
  await using ui = stage();
  const answer = reviewPatch(ui, PATCH_REVIEW);
  await ui.paste("a");
  await ui.press("s");
  assert.deepEqual(await answer, { action: "save" });
});

Deno.test("the command line's own questions check their answers, and default to no", async () => {
  const check = (text) => /^\d+$/.test(text) ? undefined : "Give a number.";
  const number = (ui) => prompterOf(ui).text({ message: "How many?", offered: "x", check });
  assert.equal(await answerTo(number, "enter backspace 3 enter"), "3");
  assert.equal(await answerTo((ui) => prompterOf(ui).yesOrNo("Download?"), "enter"), false);
  await assert.rejects(answerTo(number, "esc"), InterruptedError);
});

Deno.test("the inspector shows every reason whole, in a narrow window too", async () => {
  const review = contextReview();
  const reasonOf = (at) => `defines ${"a rather long name, ".repeat(4)}and ends with end${at}`;
  const files = Array.from(
    { length: 9 },
    (_, at) => ({ ...review.files[0], path: `deep/in/shop/${at}.py`, reason: reasonOf(at) }),
  );
  for (const size of [{ columns: 120, rows: 24 }, { columns: 60, rows: 24 }, { columns: 35, rows: 15 }]) {
    await using ui = stage(size);
    using reviewer = new ContextReviewer(ui, false);
    reviewer.review({ ...review, files, candidates: [] });
    for (const at of files.keys()) {
      assert.ok((await ui.screen()).replace(/\s+/g, " ").includes(reasonOf(at)), await ui.screen());
      await ui.press("down");
    }
  }
});

Deno.test("a correction that the model has not had is the review's first choice", async () => {
  const steering = { queued: ["keep the name"], withdraw: () => "keep the name" };
  const review = (ui) => reviewPatch(ui, PATCH_REVIEW, { steering });
  assert.deepEqual(await answerTo(review, "enter"), { action: "reject", remark: "keep the name" });
});

Deno.test("after a stopped step the user corrects, goes on, has it tested or stops", async () => {
  assert.deepEqual(await answerTo((ui) => afterStop(ui, "n"), "o enter"), { action: "correct", text: "no" });
  assert.deepEqual(await answerTo((ui) => afterStop(ui, ""), "enter"), { action: "continue" });
  assert.deepEqual(await answerTo((ui) => afterStop(ui, ""), "esc"), { action: "finish" });
  await assert.rejects(answerTo((ui) => afterStop(ui, ""), "ctrl+x"), InterruptedError);
});

Deno.test("a command without a sandbox is shown whole and refused by default, and a leave for all lasts", async () => {
  await using ui = stage();
  const ask = commandQuestion(ui);
  const question = { command: "make \x1b[8mclean\nmake all", reason: "There is no sandbox." };
  const answers = [];
  for (const key of ["enter", "y", "esc", "a"]) answers.push((await Promise.all([ask(question), ui.press(key)]))[0]);
  assert.deepEqual([...answers, await ask(question)], [false, true, false, true, true]);
  assert.match(await ui.screen(), /no sandbox\.\n +│ make \\x1b\[8mclean\n +│ make all/);
});

Deno.test("a question rings only for a user who has been away, and waits for one who is typing", async () => {
  let [now, rings, asked] = [0, 0, 0];
  const attention = new Attention(() => rings++, () => now);
  const ask = () => attention.ask(new AbortController().signal, () => Promise.resolve(asked++));
  await ask();
  now += 60_000;
  await ask();
  assert.deepEqual([rings, asked], [1, 2]);
  now += 60_000;
  attention.keyPressed(true);
  const waiting = ask();
  assert.equal(asked, 2);
  now += 2_000;
  await waiting;
  assert.deepEqual([rings, asked], [1, 3]);
});
