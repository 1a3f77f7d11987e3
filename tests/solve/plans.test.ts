import assert from "node:assert/strict";
import { solveExitCode } from "../../src/app/exit-codes.ts";
import { Steps } from "../../src/core/steps.ts";
import { vote } from "../context/support.ts";
import { testWith } from "../support/tools.ts";
import { block, BUG, CART, FIX, SHOP, solveWith, WRONG } from "./support.ts";

const planOf = (...subtasks) =>
  JSON.stringify({ subtasks: subtasks.map(([description, ...files]) => ({ description, files })) });
const asking = (missing) => JSON.stringify({ status: "insufficient_context", reason: "", ...missing });

const pythonTest = testWith("python3");

pythonTest("subtasks are edited one on top of another, and tested once as a whole", async () => {
  const helper = "def line_price(price, quantity):\n    return price * quantity";
  const uses = "    return sum(line_price(*item) for item in items)";
  using solved = await solveWith([
    planOf(["Add line_price", "shop/price.py"], ["Import it", "shop/cart.py"], ["Use it", "shop/cart.py"]),
    vote(0.9),
    block("", helper, "shop/price.py"),
    block("def subtotal(items):", "from .price import line_price\n\n\ndef subtotal(items):"),
    block(BUG, uses),
  ], { quorum: 1 });
  const last = solved.requests.at(-1).prompt;
  assert.match(last, /made shop\/price.py:\ndef line_price[^]*Do only step 3[^]*from .price import line_price/);
  assert.deepEqual([solved.result.status, solved.result.files], ["solved", ["shop/cart.py", "shop/price.py"]]);
  assert.equal(solved.repo.read("shop/cart.py"), `from .price import line_price\n\n\n${CART.replace(BUG, uses)}`);
  assert.equal(solved.eventsOf("attempt.edited").length, 1);
  const spent = solved.eventsOf("model.completed").reduce((sum, { usage }) => sum + usage.prompt, 0);
  assert.equal(solved.result.tokens.prompt, spent);
});

pythonTest("a step that fails loses the attempt, and the next starts from the user's files", async () => {
  const first = block("def count_items(items):", "def count_items(items):  # counted");
  const steps = planOf(["Comment", "shop/cart.py"], ["Fix", "shop/cart.py"]);
  using solved = await solveWith([steps, vote(0.9), first, "No idea.", first, block(BUG, FIX)], {
    quorum: 1,
    editFormat: "search-replace",
  });
  assert.deepEqual(solved.outcomes, ["malformed", "solved"]);
  assert.equal(solved.repo.read("shop/cart.py").match(/# counted/g).length, 1);
});

pythonTest("steps in the function format each rewrite the file as the last step left it", async () => {
  const longer = "def subtotal(items):\n    total = 0\n    for price, quantity in items:\n" +
    "        total += price * quantity\n    return total";
  const shorter = "def count_items(items):\n    return sum(item[1] for item in items)";
  const steps = planOf(["Fix subtotal", "shop/cart.py"], ["Shorten count_items", "shop/cart.py"]);
  const replies = [steps, vote(0.9), "subtotal", `\`\`\`python\n${longer}\n\`\`\``];
  replies.push("count_items", `\`\`\`python\n${shorter}\n\`\`\``);
  using solved = await solveWith(replies, { quorum: 1, editFormat: "function", protocol: "openai" });
  assert.deepEqual(solved.result.tried[0].changed, ["subtotal in shop/cart.py", "count_items in shop/cart.py"]);
  assert.match(
    solved.repo.read("shop/cart.py"),
    /return total\n\n\ndef count_items\(items\):\n {4}return sum\(item\[1\]/,
  );
});

pythonTest("a plan that needs the user edits nothing", async () => {
  using solved = await solveWith([planOf(["Fix"]), vote(0.2, { failure_category: "unclear_task" })], { quorum: 1 });
  const { status, attempts, questions, plan } = solved.result;
  assert.deepEqual([status, attempts, questions.length, plan.failure_category], ["needs_input", 0, 1, "unclear_task"]);
});

pythonTest("going on without an answer gives the model the open gap and another attempt", async () => {
  const askUser = { escalate: () => Promise.resolve({ action: "continue" }) };
  using solved = await solveWith([asking({ missing_symbols: ["Zxqv"] }), block(BUG, FIX)], { maxAttempts: 1, askUser });
  assert.deepEqual(solved.outcomes, ["insufficient_context", "solved"]);
  assert.match(solved.requests[1].prompt, /Open gaps.*\n- Zxqv/);
});

pythonTest("a small model that rewrites one function is shown the document that it asked for", async () => {
  const files = { ...SHOP, "STYLE.md": "# Style\n\nNever abbreviate.\n" };
  const fixed = `\`\`\`python\ndef subtotal(items):\n${FIX}\n\`\`\``;
  const script = ({ prompt, choices }) =>
    choices ? "subtotal" : prompt.includes("Never abbreviate") ? fixed : asking({ missing_files: ["STYLE.md"] });
  using solved = await solveWith(script, { files, name: "coder-7b", protocol: "lm-studio" });
  assert.deepEqual([solved.outcomes, solved.result.tried[0].format], [["solved"], "function"]);
});

pythonTest("a reviewer's remark feeds new attempts, and their word decides what becomes of the patch", async () => {
  const other = FIX.replace("price * quantity", "quantity * price");
  for (const action of ["apply", "save"]) {
    const [answers, seen] = [[{ action: "reject", remark: "Put the quantity first" }, { action }], []];
    const askUser = { reviewPatch: (review) => Promise.resolve(answers[seen.push(review) - 1]) };
    using solved = await solveWith([block(BUG, FIX), block(BUG, other)], { maxAttempts: 1, askUser });
    assert.deepEqual([solved.outcomes, seen[0].tests.fixed.length], [["declined", "solved"], 1]);
    assert.match(solved.requests[1].prompt, /Put the quantity first/);
    assert.equal(solved.repo.read("shop/cart.py").includes(other), action === "apply");
    assert.equal(solved.result.patch_path !== null, action === "save");
  }
});

pythonTest("cancelling a step ends its attempt and no more", async () => {
  const steps = new Steps();
  const script = (_, index) => index === 0 ? (steps.cancel(), { text: "Let me", stall: true }) : block(BUG, FIX);
  using solved = await solveWith(script, { steps });
  assert.deepEqual(solved.outcomes, ["cancelled", "solved"]);
});

pythonTest("a small model's step that makes a file is not held to the function format", async () => {
  const steps = planOf(["Describe it", "NOTES.md"], ["Fix subtotal", "shop/cart.py"]);
  const replies = [steps, vote(0.9), block("", "Quantities count.", "NOTES.md")];
  replies.push("subtotal", `\`\`\`python\ndef subtotal(items):\n${FIX}\n\`\`\``);
  using solved = await solveWith(replies, { quorum: 1, maxAttempts: 1, name: "coder-7b", protocol: "openai" });
  assert.deepEqual([solved.result.status, solved.result.files], ["solved", ["NOTES.md", "shop/cart.py"]]);
});

pythonTest("a file that two steps move keeps its mode, and a step that changes nothing is flagged", async () => {
  const replies = [planOf(["Move"], ["Move on"], ["Tidy up"], ["Fix"]), vote(0.9)];
  replies.push("RENAME go.sh -> run.sh", "RENAME run.sh -> start.sh", block(BUG, BUG), block(BUG, FIX));
  const prepare = (repo) => Deno.chmodSync(repo.path("go.sh"), 0o755);
  const files = { ...SHOP, "go.sh": "echo go\n" };
  for (const inPlace of [false, true]) {
    using solved = await solveWith(replies, { quorum: 1, files, prepare, inPlace });
    assert.match(solved.result.patch, /rename from go.sh\nrename to start.sh/);
    assert.ok(Deno.statSync(solved.repo.path("start.sh")).mode & 0o100);
    assert.deepEqual(solved.result.flags, ["Step 3 changed nothing: Tidy up"]);
  }
});

pythonTest("cancelling between two steps in place puts the user's files back", async () => {
  const steps = new Steps();
  const replies = [planOf(["Fix"], ["Tidy up"]), vote(0.9), block(BUG, FIX)];
  const script = (_, index) => replies[index] ?? (steps.cancel(), { text: "Let me", stall: true });
  using solved = await solveWith(script, { steps, quorum: 1, inPlace: true, maxAttempts: 1 });
  assert.deepEqual([solved.outcomes, solved.repo.read("shop/cart.py")], [["cancelled"], CART]);
});

pythonTest("a user who edits a file under a step in place is told so, though they cancel the step", async () => {
  const steps = new Steps();
  const replies = [planOf(["Fix"], ["Tidy up"]), vote(0.9), block(BUG, FIX)];
  const script = (_, index, repo) =>
    replies[index] ?? (repo.write({ "shop/cart.py": "mine = 1\n" }), steps.cancel(), { text: "Let me", stall: true });
  await assert.rejects(solveWith(script, { steps, quorum: 1, inPlace: true, maxAttempts: 1 }), /shop\/cart.py/);
});

pythonTest("a patch that was turned down is kept, unapplied, when nothing better follows", async () => {
  const askUser = { reviewPatch: () => Promise.resolve({ action: "reject", remark: "Shorter" }) };
  using solved = await solveWith([block(BUG, FIX), block(BUG, WRONG)], { maxAttempts: 1, askUser });
  assert.deepEqual([solved.outcomes, solved.result.status], [["declined", "failed"], "failed"]);
  assert.ok(Deno.readTextFileSync(solved.result.patch_path).includes(FIX));
  assert.equal(solved.repo.read("shop/cart.py"), CART);
});

Deno.test("a step is shown what an earlier one wrote in a file that retrieval does not bring", async () => {
  const replies = [planOf(["Add a constant", "zz.py"], ["Fix", "shop/cart.py"]), vote(0.9)];
  replies.push(block("Q = 1", "Q = 1\nZXQV = 2", "zz.py"), block(BUG, FIX));
  using solved = await solveWith(replies, {
    quorum: 1,
    testCommand: undefined,
    files: { ...SHOP, "zz.py": "Q = 1\n" },
  });
  assert.match(solved.requests.at(-1).prompt, /An earlier step wrote in zz.py:\nZXQV = 2\n/);
});

pythonTest("a question after a partial patch keeps the patch, and exits 3", async () => {
  const files = { ...SHOP, "shop/cart.py": CART.replace("sum(quantity", "max(quantity") };
  using solved = await solveWith([block(BUG, FIX), asking({ missing_symbols: ["Zxqv"] })], { files });
  const { status, applied, patch_path, questions } = solved.result;
  assert.deepEqual([status, applied, !!patch_path, questions.length], ["partial", false, true, 1]);
  assert.equal(solveExitCode(solved.result, {}), 3);
});
