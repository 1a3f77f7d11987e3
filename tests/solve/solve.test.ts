import assert from "node:assert/strict";
import { GenerationError } from "../../src/core/errors.ts";
import { testWith } from "../support/tools.ts";
import { block, BUG, CART, FIX, SHOP, solveWith, TASK, WRONG } from "./support.ts";

const TWO_BUGS = { ...SHOP, "shop/cart.py": CART.replace("sum(quantity for price, quantity in items)", "len(items)") };
const WORKING = { ...SHOP, "shop/cart.py": CART.replace(BUG, FIX) };

const pythonTest = testWith("python3");

pythonTest("a retry keeps the prompt's start, ends with the last failure, and its fix is applied", async () => {
  using solved = await solveWith([block(BUG, WRONG), block(BUG, FIX)]);
  const { result, repo, requests: [first, second] } = solved;
  assert.deepEqual(solved.outcomes, ["failed", "solved"]);
  assert.deepEqual([result.status, result.applied, result.next_step], ["solved", true, null]);
  assert.equal(repo.read("shop/cart.py"), CART.replace(BUG, FIX));
  assert.match(first.prompt, /5 != 15/);
  assert.ok(second.prompt.startsWith(first.prompt.slice(0, first.prompt.indexOf("5 != 15"))));
  assert.match(second.prompt, /price \+ quantity[^]*8 != 15/);
  const calls = solved.eventsOf("model.completed");
  assert.equal(result.tokens.prompt, calls[0].usage.prompt + calls[1].usage.prompt);
  assert.ok(![...Deno.readDirSync(repo.path(".clean_room"))].some(({ name }) => name.startsWith("session_")));
});

pythonTest("a repeated edit is not tested again, and each retry is sampled anew", async () => {
  using solved = await solveWith([block(BUG, WRONG), block(BUG, WRONG), block(BUG, BUG)], { seed: 7 });
  const { result, repo, requests } = solved;
  assert.deepEqual(solved.outcomes, ["failed", "repeated", "no_change"]);
  assert.equal(solved.eventsOf("attempt.edited").length, 1);
  assert.deepEqual(requests.map(({ temperature }) => temperature), [0, 0.4, 0.8]);
  assert.equal(new Set(requests.map(({ seed }) => seed)).size, 3);
  assert.deepEqual([result.status, result.applied, repo.read("shop/cart.py")], ["failed", false, CART]);
  assert.equal(Deno.readTextFileSync(result.patch_path), result.patch);
  assert.match(result.next_step, /name the function/);
});

pythonTest("a cut-off reply is reported as such, and none of it is used", async () => {
  using solved = await solveWith([{ text: block(BUG, FIX), finish: "length" }], { maxAttempts: 1 });
  assert.deepEqual(solved.outcomes, ["cut_off"]);
  assert.deepEqual([solved.result.status, solved.result.patch], ["failed", ""]);
  assert.match(solved.result.next_step, /--reserved-tokens/);
});

pythonTest("an edit of the tests is refused, and the next step names the flag", async () => {
  const edit = block("        items = [(5, 3)]", "        items = [(15, 1)]", "tests/test_cart.py");
  using solved = await solveWith([edit], { maxAttempts: 1 });
  assert.deepEqual(solved.outcomes, ["rejected"]);
  assert.match(solved.result.next_step, /--allow-test-edits/);
});

pythonTest("partial progress outlasts a worse attempt, and is applied only on the user's word", async () => {
  for (const word of [undefined, true]) {
    const questions = [];
    const askUser = word && { applyPatch: (question) => Promise.resolve(questions.push(question) > 0) };
    using solved = await solveWith([block(BUG, FIX), "No idea."], { files: TWO_BUGS, maxAttempts: 2, askUser });
    const { result, repo } = solved;
    assert.deepEqual([result.status, result.applied], ["partial", word ?? false]);
    assert.equal(repo.read("shop/cart.py").includes(FIX), word ?? false);
    assert.deepEqual(questions.map(({ patch }) => patch), word ? [result.patch] : []);
    assert.deepEqual([result.tests.fixed.length, result.tests.still_failing.length], [1, 1]);
  }
});

pythonTest("partial progress is kept when the server then fails", async () => {
  let kept;
  const onEvent = ({ type, message }) => {
    if (type === "warning") kept = Deno.readTextFileSync(message.split(" in ").at(-1));
  };
  const replies = [block(BUG, FIX), { status: 401 }];
  await assert.rejects(solveWith(replies, { files: TWO_BUGS, onEvent }), GenerationError);
  assert.match(kept, /price \* quantity/);
});

pythonTest("without tests an edit is unverified and applied, unless the run is dry", async () => {
  for (const dryRun of [false, true]) {
    using solved = await solveWith([block(BUG, FIX)], { testCommand: undefined, dryRun });
    assert.deepEqual([solved.result.status, solved.result.applied], ["unverified", !dryRun]);
    assert.equal(solved.repo.read("shop/cart.py").includes(FIX), !dryRun);
  }
});

pythonTest("an edit that fixes no test is kept, not applied, when a fix is required", async () => {
  using solved = await solveWith([block(FIX, `${FIX} + 0`)], { files: WORKING, requireFix: true });
  assert.deepEqual([solved.result.status, solved.result.applied], ["no_regression", false]);
  assert.ok(solved.result.next_step.includes(solved.result.patch_path));
});

pythonTest("a file that the user changes during the run is left alone, and the patch is kept", async () => {
  using solved = await solveWith((_request, _index, repo) => {
    repo.write({ "shop/cart.py": "# mine\n" });
    return block(BUG, FIX);
  });
  assert.deepEqual([solved.result.status, solved.result.applied], ["solved", false]);
  assert.equal(solved.repo.read("shop/cart.py"), "# mine\n");
  assert.match(Deno.readTextFileSync(solved.result.patch_path), /price \* quantity/);
});

pythonTest("a commit that a hook refuses leaves the files patched, and the patch kept", async () => {
  const prepare = (repo) => {
    repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
    Deno.chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);
  };
  using solved = await solveWith([block(BUG, FIX)], { commit: true, prepare });
  const { applied, commit, next_step, patch_path } = solved.result;
  assert.deepEqual([applied, commit], [true, null]);
  assert.match(next_step, /patched but not committed/);
  assert.equal(solved.repo.read("shop/cart.py"), WORKING["shop/cart.py"]);
  assert.match(Deno.readTextFileSync(patch_path), /price \* quantity/);
});

pythonTest("after a malformed reply, auto changes to the other format", async () => {
  using solved = await solveWith(({ choices }, index) =>
    index === 0 ? "Multiply by the quantity." : choices ? "subtotal" : `\n${FIX}\n\`\`\``
  );
  assert.deepEqual(solved.result.tried.map(({ format, outcome }) => `${format} ${outcome}`), [
    "search-replace malformed",
    "function solved",
  ]);
});

pythonTest("an ignored secret that the task names is withheld, and the user is told", async () => {
  const files = { ...SHOP, ".gitignore": ".env\n" };
  const prepare = (repo) => Deno.writeTextFileSync(repo.path(".env"), "RATE=canary-8f31c2\n");
  const task = `${TASK} See .env. There is no .env.local.`;
  using solved = await solveWith([block(BUG, FIX)], { files, prepare, task });
  assert.match(solved.eventsOf("warning").map(({ message }) => message).join(), /Withheld.*: \.env\. It/);
  assert.ok(!JSON.stringify(solved.requests).includes("canary"));
});
