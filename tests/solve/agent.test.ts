import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { TOOL_INSTRUCTION_TOKENS } from "../../src/context/prepared-task.ts";
import { Steps } from "../../src/core/steps.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { ADD_TEST, bash, call, edit, MEND, QUIET_SHOP, read, together, work, write } from "./agent-support.ts";
import { block, BUG, CART, FIX, SHOP, TASK, WRONG } from "./support.ts";

const RUN_TESTS = bash("python3 -S -m unittest");
const FIXED = CART.replace(BUG, FIX);

Deno.test("an agent starts with the code, the notes and the test command, and proves its fix by a test of its own", async () => {
  const files = { ...QUIET_SHOP, "AGENTS.md": "Prices are whole cents.\n" };
  using ran = await work([read("tests/test_cart.py"), ADD_TEST, RUN_TESTS, MEND, "Done."], { files, mode: "auto" });
  const { status, mode, steps, applied, message, flags } = ran.result;
  assert.deepEqual([status, mode, steps, applied, message], ["solved", "agent", 5, true, "Done."]);
  assert.ok(flags.includes("Proven by the model's own test."));
  assert.equal(ran.repo.read("shop/cart.py"), FIXED);
  for (const text of [TASK, BUG, "whole cents", "python3 -S -m unittest"]) {
    assert.ok(ran.prompts[0].includes(text), text);
  }
  assert.match(ran.answers[2], /^Tests: 2 passed, 1 failed\.\nFAILED .*test_many[^]*3 != 6/);
  assert.deepEqual(ran.eventsOf("agent.edited").map(({ files }) => files.length), [1, 2]);
});

Deno.test("instructions and tools stay within their tokens", async () => {
  using ran = await work([MEND]);
  const { messages: [system], tools } = ran.requests[0].body;
  assert.equal(tools.length, 7);
  assert.ok(countTokens(system.content + JSON.stringify(tools)) < TOOL_INSTRUCTION_TOKENS);
  assert.match(ran.prompts[0], /5 != 15/);
});

for (const protocol of ["ollama", "anthropic", "openai"]) {
  Deno.test(`several calls in one reply are made in order, over ${protocol}`, async () => {
    using ran = await work([together(edit(BUG, WRONG), edit(WRONG, FIX), read("shop/cart.py"))], { protocol });
    assert.equal(ran.result.status, "solved");
    assert.ok(ran.answers[2].includes(FIX));
    assert.ok(ran.prompts[1].includes(ran.answers[2]));
  });
}

Deno.test("a claim without work changes nothing", async () => {
  using ran = await work(() => "I fixed it, and all tests pass.");
  assert.deepEqual([ran.result.status, ran.result.applied, ran.result.attempts], ["no_change", false, 3]);
  assert.match(ran.prompts[1], /has not changed/);
});

Deno.test("a call left in the text and SEARCH/REPLACE blocks are both carried out", async () => {
  for (const reply of [`<tool_call>\n${JSON.stringify(MEND.calls[0])}\n</tool_call>`, block(BUG, FIX)]) {
    using ran = await work([reply]);
    assert.equal(ran.repo.read("shop/cart.py"), FIXED);
  }
});

Deno.test("a reply that only announces a call, or is cut off, costs no attempt", async () => {
  using ran = await work(["Let me look at the file.", { text: "The bug is", finish: "length" }, MEND], {
    maxAttempts: 1,
  });
  assert.equal(ran.result.status, "solved");
  assert.match(ran.prompts[2], /You made no call[^]*cut off/);
});

Deno.test("a long run fits a small window, and keeps the task, the changes and the failure", async () => {
  const flood = Array.from({ length: 20 }, (_, at) => bash(`seq -f 'row ${at} of %g' 20000`));
  const note = write("shop/tax.py", "RATE = 19\n");
  using ran = await work([note, RUN_TESTS, ...flood, MEND], { window: 8_192 });
  assert.equal(ran.result.status, "solved");
  assert.ok(ran.eventsOf("model.completed").every(({ usage }) => usage.prompt <= 8_192 - 512));
  const rebuilt = ran.eventsOf("window.rebuilt").length;
  assert.ok(rebuilt > 1 && rebuilt < 10, `${rebuilt} rebuilds`);
  for (const prompt of ran.prompts.slice(2, -1)) {
    for (const text of [TASK, "RATE = 19", "5 != 15"]) assert.ok(prompt.includes(text), text);
  }
  assert.match(ran.answers[2], /^row 0 of 1\n[^]*lines cut[^]*row 0 of 20000$/);
  const extended = ran.requests.slice(1).filter(({ body: { messages } }, at) => {
    const earlier = ran.requests[at].body.messages;
    return JSON.stringify(messages.slice(0, earlier.length)) === JSON.stringify(earlier);
  });
  assert.equal(extended.length, ran.requests.length - 1 - rebuilt);
});

Deno.test("an agent that goes in circles is told, and stopped", async () => {
  const circles = [[read("shop/cart.py")], [edit(BUG, WRONG), edit(WRONG, BUG)], [call("Nothing", {})]];
  for (const circle of circles) {
    using ran = await work((_, index) => circle[index % circle.length], { maxSteps: 60 });
    assert.ok(ran.requests.length <= 12, `${ran.requests.length} requests`);
    assert.match(ran.prompts.at(-1), /repeating yourself/);
    assert.deepEqual(ran.eventsOf("agent.stopped").map(({ reason }) => reason), ["loop"]);
    assert.equal(ran.result.applied, false);
  }
});

Deno.test("at its last step the agent's work is still proven, and an earlier, better patch wins", async () => {
  const busy = (index) => bash(`echo ${index}`);
  using mended = await work((_, index) => index === 0 ? MEND : busy(index), { maxSteps: 3 });
  assert.deepEqual([mended.result.status, mended.result.steps, mended.result.attempts], ["solved", 3, 1]);

  const files = { ...SHOP, "shop/cart.py": CART.replace("sum(quantity for", "sum(1 for") };
  using spoilt = await work([MEND, "Done.", edit(FIX, WRONG)], { files, maxSteps: 3, targets: "all" });
  assert.deepEqual(spoilt.outcomes, ["partial", "failed"]);
  assert.ok(spoilt.result.patch.includes(FIX));
});

Deno.test("a failed proof goes back to the agent, whose edits stay", async () => {
  using ran = await work([edit(BUG, WRONG), "Done.", edit(WRONG, FIX)]);
  assert.deepEqual(ran.outcomes, ["failed", "solved"]);
  assert.match(ran.prompts[2], /tested on a clean copy[^]*8 != 15/);
});

Deno.test("the agent hears once that no test reaches its change", async () => {
  const refund = edit("def count_items", "def refund(fee):\n    return -fee\n\n\ndef count_items");
  using ran = await work([refund], { files: QUIET_SHOP, task: "Add a refund function to the cart." });
  assert.deepEqual(ran.outcomes, ["unverified", "repeated"]);
  assert.match(ran.prompts[2], /No test reaches shop\/cart.py:6-7[^]*Add a test/);
});

Deno.test("what the shell changed is the patch, without scratch files, and under the same guards", async () => {
  const script = [
    write("check_it.py", "import shop.cart\n"),
    bash("python3 check_it.py > result.txt; cp shop/cart.py shop/cart.py.bak; echo 1 > scratch_1.py"),
    bash(
      "sed -i.orig 's/sum(price for/sum(price * quantity for/' shop/cart.py && sed -i.orig s/15/16/ tests/test_cart.py",
    ),
    "Done.",
    bash("git checkout tests"),
  ];
  using ran = await work(script);
  assert.deepEqual(ran.outcomes, ["rejected", "solved"]);
  assert.match(ran.prompts[4], /tests\/test_cart.py must stay as they are/);
  assert.equal(ran.repo.git("status", "--short"), " M shop/cart.py\n");
  assert.match(ran.result.flags.join("\n"), /Left out as scratch: check_it.py, result.txt/);
});

Deno.test("what the shell left in an ignored folder is no part of the proof", async () => {
  const script = [
    bash("mkdir build && echo 'def times(a, b): return a * b' > build/calc.py"),
    edit(BUG, "    from build.calc import times\n    return sum(times(*item) for item in items)"),
    RUN_TESTS,
  ];
  using ran = await work(script, { files: { ...SHOP, ".gitignore": "build/\n" }, maxAttempts: 1 });
  assert.equal(ran.answers[2], "Tests: 2 passed.");
  assert.equal(ran.result.status, "failed");
});

Deno.test("git in the agent's shell cannot take back the user's uncommitted work", async () => {
  const prepare = (repo) => repo.write({ "shop/cart.py": `# Mine.\n${CART}`, "shop/draft.py": "x = 1\n" });
  using ran = await work([bash("git checkout . && git clean -fdq && git status --short"), MEND], { prepare });
  assert.deepEqual([ran.statuses[0], ran.result.files], ["done", ["shop/cart.py"]]);
  assert.equal(ran.repo.read("shop/cart.py"), `# Mine.\n${FIXED}`);
  assert.ok(existsSync(ran.repo.path("shop/draft.py")));
});

Deno.test("a link that a command made is named, and the agent may remove it", async () => {
  using ran = await work([MEND, bash("ln -s cart.py shop/basket.py"), "Done.", bash("rm shop/basket.py")]);
  assert.match(ran.answers[1], /The link shop\/basket.py.*Remove it/);
  assert.deepEqual(ran.outcomes, ["rejected", "solved"]);
});

Deno.test("auto gives the agent to a model above 3B that takes tools, after the pipeline where a test fails", async () => {
  const formatsWith = async (settings) => {
    using ran = await work(() => "No idea.", { mode: "auto", maxAttempts: 2, name: "coder-30b", ...settings });
    return ran.result.tried.map(({ format }) => format === "agent");
  };
  assert.deepEqual(await formatsWith({}), [false, true]);
  assert.deepEqual(await formatsWith({ files: QUIET_SHOP }), [true, true]);
  for (const settings of [{ name: "coder-3b" }, { tools: false }, { editFormat: "function" }, { inPlace: true }]) {
    assert.deepEqual(await formatsWith({ files: QUIET_SHOP, ...settings }), [false, false], JSON.stringify(settings));
  }
});

Deno.test("the agent that takes over hears how the pipeline's attempt failed", async () => {
  using ran = await work([block(BUG, WRONG), MEND], { mode: "auto" });
  assert.deepEqual([ran.result.mode, ...ran.outcomes], ["agent", "failed", "solved"]);
  assert.match(ran.prompts[1], /has been undone[^]*price \+ quantity/);
});

Deno.test("the agent reaches recovery, and the user", async () => {
  const lacks = (...missing_symbols) => JSON.stringify({ status: "insufficient_context", missing_symbols });
  const filler = Array.from({ length: 400 }, (_, at) => `def fee_${at}():\n    pass\n\n\n`).join("");
  const files = { ...SHOP, "lib/money.py": filler + "def to_cents(amount):\n    return int(amount * 100)\n" };
  const askUser = { escalate: () => Promise.resolve({ action: "answer", text: "There are no discounts." }) };
  using ran = await work([lacks("to_cents"), lacks("zzyzx_discount"), MEND], {
    files,
    askUser,
    maxRefinementLoops: 2,
  });
  assert.deepEqual(ran.outcomes, ["solved"]);
  assert.ok(!ran.prompts[0].includes("int(amount * 100)") && ran.prompts[1].includes("int(amount * 100)"));
  assert.match(ran.prompts[2], /There are no discounts/);
  using unanswered = await work([lacks("zzyzx_discount")]);
  assert.equal(unanswered.result.status, "needs_input");
});

Deno.test("a correction reaches the next step, and a stopped step does not end the attempt", async () => {
  const steps = new Steps();
  const onEvent = (event) => {
    if (event.type !== "tool.started") return;
    if (event.name === "Read") steps.steer("Keep it on one line.");
    if (event.name === "Bash") setTimeout(() => steps.cancel(), 50);
  };
  const askUser = { afterStop: () => Promise.resolve({ action: "correct", text: "Do not wait." }) };
  using ran = await work([read("shop/cart.py"), together(bash("sleep 60"), edit(BUG, WRONG)), MEND], {
    steps,
    onEvent,
    askUser,
  });
  assert.deepEqual([ran.result.status, ran.result.attempts], ["solved", 1]);
  assert.match(ran.prompts[1], /The user adds: Keep it on one line/);
  assert.match(ran.prompts[2], /The user stopped this call[^]*The user adds: Do not wait/);
  assert.ok(!ran.result.patch.includes(WRONG));
});

Deno.test("each candidate has a copy of its own, and a patch that is turned down is worked on further", async () => {
  const other = FIX.replace("price * quantity", "quantity * price");
  using two = await work([MEND, "Done.", edit(BUG, other)], { candidates: 2 });
  assert.deepEqual([two.outcomes, two.statuses], [["solved", "solved"], ["done", "done"]]);

  const answers = [{ action: "reject", remark: "Put the quantity first." }, { action: "apply" }];
  const askUser = { reviewPatch: () => Promise.resolve(answers.shift()) };
  using reviewed = await work([MEND, "Done.", edit(FIX, other)], { askUser });
  assert.match(reviewed.prompts[2], /turned it down[^]*Put the quantity first/);
  assert.ok(reviewed.repo.read("shop/cart.py").includes(other));
});

Deno.test("the agent's work is kept when its server dies", async () => {
  const warnings = [];
  let kept;
  const onEvent = ({ type, message }) => {
    if (type === "warning" && warnings.push(message)) kept ??= Deno.readTextFileSync(/kept in (.*)/.exec(message)[1]);
  };
  await assert.rejects(work([MEND, { status: 401 }], { onEvent }));
  assert.ok(kept.includes(FIX), warnings.join());
});

Deno.test("a rename takes its tests along, needs no test of each line, and is not called proven by them", async () => {
  const files = {
    ...QUIET_SHOP,
    "shop/bill.py": "from shop.cart import subtotal\n\n\ndef bill(items):\n    return subtotal(items)\n",
  };
  const task = "Rename subtotal to net_total.";
  using ran = await work([call("Rename", { symbol: "subtotal", new_name: "net_total" })], { files, task });
  assert.deepEqual([ran.result.status, ran.result.applied, ran.result.files.length], ["no_regression", true, 3]);
  assert.match(
    ran.result.summary,
    /^The edit only renames subtotal to net_total, and no test that passed fails\. The patch/,
  );

  const sed = bash("sed -i.bak 's/\\([ (]\\)subtotal/\\1net_total/' shop/cart.py tests/test_cart.py");
  using missed = await work([sed], { files, task });
  assert.match(missed.result.summary, /The old name still stands in shop\/bill.py/);
  const more = edit("return net_total(items)", "return net_total(itms)", "shop/bill.py");
  using mixed = await work([call("Rename", { symbol: "subtotal", new_name: "net_total" }), more], { files, task });
  assert.equal(mixed.result.status, "unverified");
});

Deno.test("a list of commands keeps what those beside the tests print", async () => {
  using ran = await work([bash("echo before; python3 -S -m unittest; echo after"), MEND]);
  assert.match(ran.answers[0], /^before\n[^]*5 != 15[^]*after\nTests: 1 passed, 1 failed\.$/);
});

Deno.test("the first prompt shows a definition that only a plain word names, and a test that the command runs", async () => {
  const test = (name) =>
    `import unittest\n\n\nclass T(unittest.TestCase):\n    def test_${name}(self):\n        pass\n`;
  const files = { ...QUIET_SHOP, "tests/billing/__init__.py": "", "tests/billing/test_bills.py": test("bill") };
  using ran = await work([MEND], {
    files,
    task:
      "Write ParseAmount, an inverse of subtotal: strings such as twelve euros become numbers, anything odd throws.",
    testCommand: "python3 -S -m unittest discover -t . -s tests/billing",
    maxAttempts: 1,
  });
  assert.ok(ran.prompts[0].includes(BUG));
  assert.match(ran.prompts[0], /Add it to tests\/billing\/test_bills.py/);
});

Deno.test("a section for the docs is asked for no test, and is applied though its example never runs", async () => {
  const page = "Carts\n=====\n\n>>> 1 + 1\n2\n";
  const files = {
    ...QUIET_SHOP,
    "doc/carts.rst": page,
    "setup.cfg": "[tool:pytest]\naddopts = --doctest-glob=*.rst\n",
  };
  const task = "The docs on carts never mention subtotal. Add a short section with an example to that page.";
  using ran = await work([write("doc/carts.rst", `${page}\nSums\n----\n\n>>> subtotal([])\n0\n`)], { files, task });
  assert.doesNotMatch(ran.prompts[0], /write a test/);
  assert.deepEqual([ran.result.status, ran.result.applied], ["no_regression", true]);
});

Deno.test("a tiny model is held to one call at a time, and all of a long reply's calls are made", async () => {
  using tiny = await work([MEND], { name: "coder-3b", files: QUIET_SHOP, maxAttempts: 1 });
  assert.deepEqual(tiny.requests.map(({ body }) => [body.tool_choice, body.parallel_tool_calls]), [
    ["required", false],
    [undefined, false],
  ]);
  const modules = Array.from({ length: 20 }, (_, at) => write(`shop/part_${at}.py`, "X = 1\n"));
  using many = await work([together(MEND, ...modules)]);
  assert.equal(many.result.files.length, 21);
});

Deno.test("blocks that only sum up the calls are not made again", async () => {
  const noted = `    # Each item counts.\n    items = list(items)\n${FIX}`;
  using ran = await work([edit(BUG, noted), block(FIX, noted)]);
  assert.equal(ran.repo.read("shop/cart.py"), CART.replace(BUG, noted));
});
