// Events and questions of a made-up run, for the views to draw.

const CART = "shop/cart.py";
const TEST = "tests/test_cart.py::test_discount";

export const PATCH = `diff --git a/${CART} b/${CART}
--- a/${CART}
+++ b/${CART}
@@ -8,4 +8,4 @@
 class Cart:
     def total(self, discount):
-        return add_tax(sum(self.prices))
+        return add_tax(sum(self.prices) - discount)
 
@@ -98,2 +98,3 @@
 def receipt(cart):
+    # 合計 is what the customer pays: the prices less the discount, and only then the tax on top
     return str(cart)
diff --git a/shop/codes.py b/shop/codes.py
new file mode 100644
--- /dev/null
+++ b/shop/codes.py
@@ -0,0 +1 @@
+CODES = {"WELCOME": 10}
\\ No newline at end of file
`;

export function fitted(purpose, { previous = 0, supporting = 900, pruned = [] } = {}) {
  const components = { instructions: 170, task: 40, project_notes: 120, open_gaps: 0, staleness_notes: 0 };
  return {
    type: "prompt.fitted",
    purpose,
    window: 8192,
    reserved_output: 2048,
    total: 2150 + supporting + previous,
    components: { ...components, sources: 1800 + supporting, previous_attempt: previous },
    sources: { primary: 1500, supporting, type_context: 300 },
    pruned,
  };
}

function check(purpose, passed, failed) {
  return [
    { type: "check.started", purpose, command: "pytest -q" },
    { type: "check.completed", purpose, passed, failed, exit_code: Math.sign(failed), output: "…", duration_ms: 1300 },
  ];
}

export function call(purpose, pieces) {
  const usage = { prompt: 3150, completion: 42 };
  return [
    { type: "model.started", purpose, model: "coder", prompt_tokens: usage.prompt },
    ...pieces.map((text) => ({ type: "model.delta", text })),
    { type: "model.completed", purpose, reply: pieces.join(""), finish: "complete", usage, duration_ms: 5200 },
  ];
}

const REPLY = [
  `${CART}\n`,
  "<<<<<<< SEARCH\n",
  "        return add_tax(sum(self.prices))\n",
  "=======\n",
  "        return add",
];

/** Ends in the middle of the second reply. */
export const SOLVING = [
  { type: "workspace.opened", in_place: false, duration_ms: 210 },
  ...check("baseline", 41, 1),
  { type: "baseline.completed", passed: false, targets: [TEST], failure: "" },
  { type: "stage.started", stage: "scope" },
  { type: "stage.completed", stage: "scope", files_in: 2741, files_out: 40 },
  { type: "stage.started", stage: "precision" },
  { type: "stage.completed", stage: "precision", files_in: 40, files_out: 9 },
  { type: "retrieval.completed", used: 2700, available: 4000, decisions: [] },
  { type: "attempt.started", attempt: 1, max_attempts: 3, format: "search-replace" },
  fitted("solve", { previous: 100 }),
  ...call("solve", REPLY),
  { type: "attempt.edited", attempt: 1, files: [CART], patch: PATCH },
  ...check("targets", 0, 1),
  { type: "attempt.completed", attempt: 1, outcome: "failed", detail: "Still failing.", failure: "assert 20 == 14" },
  {
    type: "recovery.completed",
    recovered: true,
    requests: [{ target: "add_tax", status: "recovered", files: ["shop/tax.py"] }],
    tokens_added: 600,
    duration_ms: 48,
  },
  { type: "attempt.started", attempt: 2, max_attempts: 3, format: "search-replace" },
  fitted("solve", { previous: 400, supporting: 1500, pruned: [{ name: "project_notes", before: 480, after: 120 }] }),
  ...call("solve", REPLY).slice(0, -1),
];

const judgement = (confidence, reasoning, missing_context = []) => ({ confidence, reasoning, missing_context });
const VOTES = [
  { voter: 1, lens: "completeness", judgement: judgement(0.9, "It covers the task.") },
  { voter: 2, lens: "feasibility", judgement: judgement(0.3, "The tax rules are not shown.", ["shop/tax.py"]) },
  { voter: 3, lens: "risk", judgement: null, abstention: "Its reply holds no confidence." },
].map((vote) => ({ type: "quorum.voted", model: "coder", ...vote }));

/** Ends while the second round's votes come in. */
export const PLANNING = [1, 2].flatMap((round) => [
  { type: "plan.started", round },
  { type: "plan.proposed", round, subtasks: [{ description: "Take the discount off before the tax", files: [CART] }] },
  { type: "quorum.started", round, voters: 3 },
  ...round === 1
    ? [...VOTES, { type: "quorum.completed", pass: false, confidence: 0.6, threshold: 0.75, answered: 2, votes: VOTES }]
    : [VOTES[0], ...call("vote", ["never shown"]).slice(0, -1)],
]);

export function contextReview({ dropped = [], pinned = [] } = {}) {
  const files = [
    { path: CART, tier: "primary", tokens: 1500, reason: "defines Cart.total, named in the task" },
    { path: "tests/test_cart.py", tier: "supporting", tokens: 900, reason: "holds test_discount, which fails" },
    {
      path: "shop/pricing/regions/europe/value_added_tax.py",
      tier: "type_context",
      tokens: 300,
      reason: "is imported",
    },
  ].filter(({ path }) => !dropped.includes(path)).map((file) => ({ ...file, pinned: pinned.includes(file.path) }));
  return {
    files,
    candidates: [{ path: "shop/tax.py", reason: "changes together with shop/cart.py" }],
    dropped,
    used: files.reduce((sum, { tokens }) => sum + tokens, 0),
    available: 4000,
    contextWindow: 8192,
    reservedTokens: 2048,
    setAside: { instructions: 170, task: 40, notes: 120 },
    problems: [],
  };
}

export const ESCALATION = {
  cause: "nothing_new",
  message: "The repository has nothing more to show for what the model asks.",
  missing: ["shop/vouchers.py"],
  tried: ["shop/vouchers.py: no indexed file has that name"],
  candidates: ["shop/tax.py"],
  questions: ["Where are vouchers kept?"],
};

export const PATCH_REVIEW = {
  status: "partial",
  summary: "One of the two targets passes.",
  patch: PATCH,
  files: [CART, "shop/codes.py"],
  tests: { fixed: [TEST], stillFailing: ["tests/test_cart.py::test_rounding"] },
  output: "1 failed, 42 passed",
  flags: ["Matched shop/cart.py without its indentation."],
};

function step(number, name, subject, summary, status = "done") {
  const prompt = fitted("agent");
  const steps = 400 * (number - 1);
  const [started, , completed] = call("agent", [number === 1 ? "I will read `total` first." : ""]);
  return [
    { type: "step.started", step: number, max_steps: 40 },
    { ...prompt, total: prompt.total + steps, components: { ...prompt.components, steps } },
    started,
    { ...completed, tool_calls: [{}] },
    { type: "tool.started", name, subject, arguments: {} },
    { type: "tool.completed", name, subject, status, summary, output: "", duration_ms: 12 },
  ];
}

/** Ends while the model reads its fifth prompt. */
export const AGENT = [
  { type: "attempt.started", attempt: 1, max_attempts: 3, format: "agent" },
  ...step(1, "Read", CART, "120 lines"),
  ...step(2, "Edit", CART, "+2 -1"),
  { type: "agent.edited", patch: PATCH.slice(0, PATCH.lastIndexOf("diff --git")) },
  ...step(3, "Bash", `python3 -m pytest -q ${TEST} --maxfail 1 --no-header --tb short`, "1 failed", "failed"),
  { type: "window.rebuilt", folded_steps: 2, kept_steps: 1 },
  ...step(4, "Bash", "./generate-codes", "exit code 0"),
  { type: "agent.edited", patch: PATCH },
  ...step(5).slice(0, 3),
];

export const ANSWER = `## The total

It is worked out in \`Cart.total\` (shop/cart.py:9), which **ignores** the discount that __init__ stores.

1. It adds up the prices, each of which has been rounded to whole cents before it was put into the cart.
2. It adds the tax:
   - see [the rules](docs/tax.md)
   \`\`\`python
   def add_tax(amount):

       return amount * 2  # <b> & all
   \`\`\`

| Function | What it gives | Where |
|---|---|---|
| \`total\` | what the customer pays, with the tax on top | shop/cart.py:90 |

> Nothing else calls it.

So the fix is`;
