import assert from "node:assert/strict";
import { matchFiles } from "../../src/context/recovery/gather/files.ts";
import { reviewContext } from "../../src/context/review.ts";
import { DEFAULT_LIMITS } from "../../src/core/limits.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { testRun } from "../support/repo.ts";
import { PROJECT, recoveryIn, sharedRepo } from "./support.ts";

const routine = (name, word, lines) =>
  `def ${name}(entry):\n${`    entry = ${word}(entry, 1, 2, 3)\n`.repeat(lines)}\n\n`;
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

const repo = sharedRepo({
  ...PROJECT,
  ".env": "API_KEY=hunter2\n",
  "shop/vault_fee.py": "RATE = 2\n",
  "handbook/money.txt": "Refunds take five days.\n",
  "books/ledger.py": many(60, (n) => routine(`post_${n}`, n === 41 ? "reconcile" : "shift", 12)).join(""),
  "books/rates.txt": many(39, (n) => `${n} ${"0.25 ".repeat(40)}\n`).join(""),
  "shop/totals.py": many(12, (n) => routine(`round_cart_total_${n}`, "shift", 6)).join(""),
});

Deno.test("a path means its file, its glob's files, or the nearest name", () => {
  const paths = ["a/b/user_store.py", "c/user_store.py", "a/b/mail.py", "README.md", "db/m/1.sql"];
  const expectations = {
    "./a/b/mail.py:12": [["a/b/mail.py"], false],
    "readme.md": [["README.md"], false],
    "**/*.sql": [["db/m/1.sql"], false],
    "a/b/": [["a/b/user_store.py", "a/b/mail.py"], false],
    "src/b/UserStores.ts": [["a/b/user_store.py"], true],
    "a.b.mail": [["a/b/mail.py"], true],
    "*.rs": [[], true],
    "*a*a*a*a*a*a*a": [[], true],
    "../../etc/passwd": [[], true],
  };
  for (const [given, [found, near]] of Object.entries(expectations)) {
    assert.deepEqual(matchFiles(given, paths), { paths: found, near }, given);
  }
});

Deno.test("a missing file does not sink the rest, a near miss is reported, and a secret is never read", async () => {
  await using task = await recoveryIn(repo);
  const result = await task.ask({ missing_files: ["migrations/*.sql", "mail/outbx.py", "zzz.py", ".env"] });
  assert.deepEqual([result.kind, result.statuses], ["retry", ["recovered", "recovered", "not_found", "not_found"]]);
  assert.match(result.requests[1].detail, /no mail\/outbx.py; the nearest name is mail\/outbox.py/);
  assert.deepEqual(task.recovery.ledger.openGaps, ["zzz.py", ".env"]);
  assert.match(task.shown(), /CREATE TABLE events[^]*nightly delivery/);
  assert.doesNotMatch(task.shown(), /hunter2/);
  assert.equal((await task.context.session.get("final_context")).context, task.shown());
});

Deno.test("a concept is found by its name, its words, or a topic of the config", async () => {
  const expectations = {
    "I need Vault.seal": ["auth/tokens.py"],
    "I can't see how a password gets encrypted.": ["auth/tokens.py"],
    "I need the billing rules": ["handbook/money.txt"],
    "I need an example of a call to `enqueue`": ["mail/welcome.py"],
  };
  for (const [feedback, files] of Object.entries(expectations)) {
    await using task = await recoveryIn(repo, { domains: { billing: ["handbook/*"] } });
    await task.ask(feedback);
    assert.deepEqual(task.recovery.ledger.files, files, feedback);
  }
});

Deno.test("a large file comes as its relevant parts and an outline, in under 5,000 tokens", async () => {
  await using task = await recoveryIn(repo, { tokens: 60_000 });
  const before = countTokens(task.shown());
  const result = await task.ask("I need books/ledger.py to see where we reconcile.");
  assert.match(result.requests[0].detail, /outline/);
  assert.match(task.shown(), /reconcile\(entry/);
  assert.match(task.shown(), /def post_59\(entry\):\n⋮/);
  assert.ok(countTokens(task.shown()) - before < 5_000);
});

Deno.test("in a full window the least likely code makes room, and the budget holds", async () => {
  await using task = await recoveryIn(repo, { tokens: 500 });
  const likeliest = task.context.current.files.flatMap((file) => file.definitions).sort((a, b) => b.score - a.score)
    .find(({ kind }) => kind !== "class");
  assert.ok(task.context.current.used > 400);
  assert.deepEqual((await task.ask({ missing_symbols: ["post_41"] })).statuses, ["recovered"]);
  assert.ok(task.shown().includes(`def ${likeliest.name}(`));
  assert.deepEqual((await task.ask({ missing_files: ["books/rates.txt"] })).statuses, ["recovered"]);
  assert.ok(countTokens(task.shown()) <= 500);
});

Deno.test("a model's explanation is marked, stays an open gap, and is not counted as recovered", async () => {
  const explained = [];
  const explain = (concept) => Promise.resolve(explained.push(concept) && "A way to log in.");
  await using task = await recoveryIn(repo, { explain });
  const result = await task.ask({ missing_context: ["OAuth PKCE flow"], missing_symbols: ["zorb_lax"] });
  assert.deepEqual([result.kind, result.recovered, explained], ["retry", false, ["OAuth PKCE flow"]]);
  assert.deepEqual(task.recovery.ledger.openGaps, [
    "zorb_lax",
    "OAuth PKCE flow [A model's explanation, not from this repository: A way to log in.]",
  ]);
});

Deno.test("the same need escalates at once however it is worded, and another need does not", async () => {
  const causeAfter = async (second) => {
    await using task = await recoveryIn(repo);
    await task.ask("I can't see how a password gets encrypted.");
    return (await task.ask(second)).escalation?.cause;
  };
  for (const again of ["How are passwords encrypted?", "Where is the rotating key applied?", "I need Vault.seal."]) {
    assert.equal(await causeAfter(again), "repeated_need", again);
  }
  assert.equal(await causeAfter("I need the agent patterns."), undefined);
});

Deno.test("what is shown already, or nowhere, escalates with what was tried", async () => {
  await using task = await recoveryIn(repo);
  const { statuses, escalation } = await task.ask({ missing_symbols: ["Cart.total", "Zorblax"] });
  assert.deepEqual([statuses, escalation.cause], [["already_shown", "not_found"], "nothing_new"]);
  assert.deepEqual(escalation.missing, ["Cart.total", "Zorblax"]);
  assert.match(escalation.tried.join("\n"), /shop\/cart.py is in the context already\nZorblax: no definition/);
});

Deno.test("with no retry left, the candidates are offered and the context stays as it is", async () => {
  await using task = await recoveryIn(repo);
  const before = task.shown();
  const { escalation } = await task.ask("I need the nightly delivery.", false);
  assert.deepEqual([escalation.cause, escalation.candidates[0]], ["retries_used_up", "mail/outbox.py"]);
  assert.equal(task.shown(), before);
});

Deno.test("the user is asked again until a file of theirs exists, which closes the gaps", async () => {
  const answers = [["nowhere.py"], ["tokens.py"]];
  const escalate = () => Promise.resolve({ action: "files", files: answers.shift() });
  await using task = await recoveryIn(repo, { askUser: { escalate } });
  const { escalation } = await task.ask({ missing_symbols: ["Zorblax"] });
  assert.equal(await task.recovery.escalate("refinement", escalation), "retry");
  assert.match(task.run.warnings().join(), /no file nowhere.py/);
  assert.deepEqual([task.shown().includes("class Vault"), task.recovery.ledger.openGaps], [true, []]);
});

Deno.test("a review pins, drops and unpins until the user is content, and recovery respects a drop", async () => {
  await using task = await recoveryIn(repo);
  const answers = [
    { action: "change", pin: ["auth/tokens.py", "gone.py"], drop: ["shop/cart.py"] },
    { action: "change", unpin: ["auth/tokens.py"] },
    { action: "continue" },
  ];
  const seen = [];
  await reviewContext(task.context, { reviewContext: (review) => Promise.resolve(answers[seen.push(review) - 1]) }, {});
  const fileIn = (review, path) => review.files.find((file) => file.path === path);
  assert.deepEqual(seen.map((review) => !!fileIn(review, "shop/cart.py")), [true, false, false]);
  assert.deepEqual(seen.map((review) => !!fileIn(review, "auth/tokens.py")?.pinned), [false, true, false]);
  assert.deepEqual(seen.map(({ problems }) => problems.length), [0, 1, 0]);
  for (const feedback of [{ missing_files: ["shop/cart.py"] }, { missing_symbols: ["Cart.add"] }]) {
    const { requests } = await task.ask(feedback);
    assert.ok(requests[0].detail && !task.shown().includes("==> shop/cart.py"));
  }
});

Deno.test("whatever the budget, what is asked for is not what makes room", async () => {
  for (let tokens = 300; tokens < 700; tokens += 9) {
    await using task = await recoveryIn(repo, { tokens });
    assert.deepEqual((await task.ask({ missing_symbols: ["Vault"] })).statuses, ["recovered"], `${tokens} tokens`);
    assert.ok(countTokens(task.shown()) <= tokens);
  }
});

Deno.test("max_gaps_per_run caps the whole run, and only what is recovered counts", async () => {
  const run = testRun(repo, { limits: { ...DEFAULT_LIMITS, max_gaps_per_run: 2 } });
  await using task = await recoveryIn(repo, { run });
  assert.deepEqual((await task.ask({ missing_symbols: ["Vault", "Zorblax"] })).statuses, ["recovered", "not_found"]);
  assert.deepEqual((await task.ask({ missing_symbols: ["enqueue", "post_41"] })).statuses, ["recovered", "not_tried"]);
  assert.deepEqual(task.recovery.ledger.openGaps, ["Zorblax", "post_41"]);
  const { escalation } = await task.ask({ missing_files: ["docs/NODES.md"] });
  assert.deepEqual([escalation.cause, escalation.candidates], ["gaps_used_up", ["docs/NODES.md"]]);
});

Deno.test("a request that names nothing is no recovery, and no question", async () => {
  await using task = await recoveryIn(repo);
  const requests = [
    "I don't have enough information to answer this question.",
    "I cannot solve this without more context.",
    "I need to see the rest of the code.",
    "I need to see more files.",
    "I need additional context to resolve the issue properly.",
    "I need the full source code of the function.",
    { reason: "…", missing_files: ["…", "none"], missing_symbols: ["N/A"] },
    { missing_context: ["None identified."] },
  ];
  for (const request of requests) {
    assert.equal((await task.ask(request)).kind, "nothing_asked", JSON.stringify(request));
  }
  const named = await task.ask({ reason: "I need the full code of the enqueue function.", missing_files: ["none"] });
  assert.deepEqual(named.requests.map(({ files }) => files), [["mail/outbox.py"]]);
});

Deno.test("a file that was shown whole is a repeat when it is asked for in the words of its name", async () => {
  await using task = await recoveryIn(repo);
  assert.equal((await task.ask({ missing_files: ["shop/vault_fee.py"] })).kind, "retry");
  const causeOf = async (need) => (await task.ask(need, false)).escalation.cause;
  assert.equal(await causeOf("I need the fee of a `Vault`."), "repeated_need");
  assert.equal(await causeOf("I need the fee that Vault.seal takes."), "retries_used_up");
});
