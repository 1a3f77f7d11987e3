import assert from "node:assert/strict";
import { readMessage, requestFor } from "../../src/app/use-cases/message.ts";

const lines = (text) => text.trim().split("\n").map((line) => line.trim().replaceAll("\\n", "\n"));

const QUESTIONS = lines(`
  What does subtotal add up?
  how does login work
  where's the session cookie set
  Explain the retry logic
  Can you explain how to add a provider?
  could you please show me the callers of add_tax
  Tell me about the cache
  How do I add a new command?
  Do we validate the email anywhere?
  Do the tests cover refunds?
  is this thread-safe
  Should I rename it?
  Can we use it from two threads?
  And the tax?
  thanks, and why
  in cart.py, what does total return
  sort is stable, right?
  I don't understand the second loop
  Traceback (most recent call last):\\n  File "a.py", line 1\\n    update(x)\\n    y\\nKeyError: 1\\nWhy does this happen?
  Find the cause of the crash, but don't change anything yet.
  What does \`fix it\` do?
  Review my last change
  Wie funktioniert der Login
  Kannst du mir erklären, was subtotal macht?
  Pourquoi ce test échoue-t-il ?
  ¿Dónde se calcula el impuesto?
  Что делает эта функция
  这个函数是做什么的
  请解释一下这个函数
  この関数は何をしていますか
  이 함수는 어떻게 동작하나요
  Mitä tämä funktio tekee?`);

const TASKS = lines(`
  Can you add a discount code?
  could you please rename total to sum_up?
  Would you mind removing the dead code?
  Can we drop Python 3.8?
  do that
  Yes, do it
  ok go ahead
  Do the same for refunds
  now round that to two places
  total ignores the discount
  When the cart is empty, total crashes
  Why does this fail? Fix it.
  Why does this fail, and can you fix it?
  Find out why it crashes and fix it
  How about adding a cache?
  Why don't you use a set?
  Let's split this file
  I want to support CSV
  What I need is a flag for verbose output
  Show the total in the receipt's footer
  Make the prompt say "Are you sure?"
  Don't use floats for money
  describe() returns None for an empty list
  Add a flag. Don't change anything else.
  ### What happened?\\nThe total is wrong.\\nIs this intended?\\nSteps:\\n1. a\\n2. b\\nVersion 3
  Kannst du eine Rabattfunktion hinzufügen?
  mach das
  Peux-tu ajouter un test ?
  ¿Puedes arreglar el total?
  Можешь добавить тест?
  能不能帮我添加一个测试？
  テストを追加してくれますか？
  테스트를 추가해 줄래?
  修复折扣的错误`);

Deno.test("a question is told from a task by its wording, in several languages", () => {
  assert.deepEqual(QUESTIONS.filter((text) => readMessage(text).kind !== "ask"), []);
  assert.deepEqual(TASKS.filter((text) => readMessage(text).kind !== "solve"), []);
});

Deno.test("a command overrules the wording, and a path is no command", () => {
  assert.deepEqual(
    ["/ask fix it", "/solve why?", "/plan why?", "/usr/bin/env fails"].map((line) => readMessage(line).kind),
    [
      "ask",
      "solve",
      "plan",
      "solve",
    ],
  );
  assert.equal(readMessage("/undo"), undefined);
});

Deno.test("flags stand before the text, which keeps its own quotes and dashes", () => {
  const line =
    `--test-command "pytest -k \\"a b\\"" --file=a.py --file 'b c.py' -y --context-window 8k it's the --help text?`;
  assert.deepEqual(readMessage(line), {
    kind: "solve",
    text: "it's the --help text?",
    flags: { test_command: 'pytest -k "a b"', file: ["a.py", "b c.py"], yes: true, context_window: 8192 },
    problems: [],
  });
  assert.equal(readMessage("--model big why?").kind, "ask");
  assert.equal(readMessage("--colour is ignored").text, "--colour is ignored");
  assert.equal(readMessage("/solve -- --dry-run is ignored").text, "--dry-run is ignored");
});

Deno.test("a wrong flag is named", () => {
  const problems = ["/solve --dryrun x", "/ask --dry-run x", "--mode --dry-run x", "--constructor x", "--seed one x"]
    .map((line) => readMessage(line).problems.join());
  assert.match(
    problems.join("\n"),
    /Did you mean --dry-run\?\n\/ask takes no --dry-run.*\n--mode needs a value\.\n\n--seed must/,
  );
});

Deno.test("a flag goes over what the set-up chose, for that turn", () => {
  const pins = { files: ["b.py"], symbols: [] };
  const request = (line, noTest) =>
    requestFor(readMessage(line), pins, { settings: { model: "small", test_command: "make" }, noTest });
  const { model, file, no_test, test_command } = request("--model big --file a.py --no-test mend it");
  assert.deepEqual([model, file, no_test, test_command], ["big", ["a.py", "b.py"], true, undefined]);
  assert.equal(request("--test-command tox mend it", true).no_test, undefined);
  assert.deepEqual(request("why?"), { kind: "ask", task: "why?", model: "small", file: ["b.py"], symbol: [] });
});
