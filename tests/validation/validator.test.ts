// A shell script that prints TAP stands in for a project's suite here, as it starts in a millisecond. The real runners
// are in runners.test.ts.
import assert from "node:assert/strict";
import { TestRuns } from "../../src/validation/test-runs.ts";
import { change, isThere, project } from "../workspace/support.ts";

const SUITE = `. ./lib.sh
t() { echo "# Subtest: $1"; if eval "$2"; then echo "ok 1 - $1"; else echo "not ok 1 - $1"; code=1; fi; }
for file in tests/*.sh; do . "./$file"; done
exit \${code:-0}
`;

function shellProject(lib, tests, files = {}) {
  const lines = Object.entries(tests).map(([name, condition]) => `t ${name} '${condition}'\n`);
  return project({ "suite.sh": SUITE, "lib.sh": lib, "tests/all.sh": lines.join(""), ...files });
}

const THREE = { test_goal: "[ $goal = 1 ]", test_old: "[ $old = 1 ]", test_other: "[ $other = 1 ]" };
const brief = ({ status, cause, fixed, broken, stillFailing }) => [cause ?? status, fixed, broken, stillFailing];

Deno.test("results are compared by name, beside a test that failed already", async () => {
  await using app = shellProject("goal=0 old=0 other=1", THREE);
  const validator = await app.validator("sh suite.sh", { task: "Make test_goal pass." });
  const { failing, targets } = await validator.baseline();
  assert.deepEqual([failing, targets], [["test_goal", "test_old"], ["test_goal"]]);
  const good = await validator.validate([app.edit("lib.sh", "goal=0", "goal=1")]);
  assert.deepEqual([...brief(good), good.earlierFailures], ["solved", ["test_goal"], [], [], ["test_old"]]);
  const trade = await validator.validate([app.edit("lib.sh", /.*/, "goal=1 old=0 other=0")]);
  assert.deepEqual(brief(trade), ["regression", ["test_goal"], ["test_other"], []]);
  const aside = await validator.validate([app.edit("lib.sh", "old=0", "old=1")]);
  assert.deepEqual(brief(aside), ["still_failing", [], [], ["test_goal"]]);
  assert.equal(app.git("status", "-s"), "");
});

Deno.test("with no test named all that fail are targets, and fixing some is partial", async () => {
  await using app = shellProject("goal=0 old=0 other=1", THREE);
  const verdict = await (await app.validator("sh suite.sh")).validate([app.edit("lib.sh", "goal=0", "goal=1")]);
  assert.deepEqual(brief(verdict), ["partial", ["test_goal"], [], ["test_old"]]);
});

Deno.test("a target test is looked up: an unknown one is refused, a passing one proves no fix", async () => {
  await using app = shellProject("goal=0 old=0 other=1", THREE);
  const validator = (name) => app.validator("sh suite.sh", { targetTests: [name], task: "test_goal" });
  assert.deepEqual((await (await validator("test_old")).baseline()).targets, ["test_old"]);
  await assert.rejects((await validator("test_ol")).baseline(), { kind: "usage" });
  const verdict = await (await validator("test_other")).validate([app.edit("lib.sh", /$/, " # note")]);
  assert.equal(verdict.status, "no_regression");
  assert.match(app.run.warnings()[0], /test_other does not fail/);
});

Deno.test("without a target, an edit counts only if some test executes its file", async () => {
  await using app = shellProject("a=1", { test_a: "[ $a = 1 ]" }, { "unused.sh": "b=1" });
  const validator = await app.validator("sh suite.sh");
  assert.equal((await validator.validate([app.edit("lib.sh", /$/, " c=1")])).status, "no_regression");
  assert.equal((await validator.validate([app.edit("unused.sh", "1", "2")])).status, "unverified");
  assert.equal((await validator.validate([app.edit("lib.sh", "1", "1")])).status, "no_change");
  const untested = await app.validator(undefined);
  assert.equal((await untested.validate([app.edit("lib.sh", "1", "2")])).status, "unverified");
});

Deno.test("tests that no longer run are never a pass", async () => {
  await using app = shellProject("goal=0 old=1 other=1", THREE);
  const validator = await app.validator("sh suite.sh");
  const none = await validator.validate([app.edit("lib.sh", /.*/, "exit 0")]);
  assert.deepEqual([none.status, none.summary], ["unverified", "The test command succeeded without running a test."]);
  const fewer = [app.edit("lib.sh", "goal=0", "goal=1"), app.edit("tests/all.sh", /t test_other.*/, "")];
  assert.equal((await validator.validate(fewer)).status, "unverified");
  assert.equal((await validator.validate([app.edit("tests/all.sh", /t test_goal.*/, "")])).cause, "still_failing");
});

Deno.test("a new test counts only if it fails without the edit", async () => {
  await using app = shellProject("a=1", { test_a: "[ $a = 1 ]" }, { "unused.sh": "b=1" });
  const validator = await app.validator("sh suite.sh");
  const withTest = (edit, condition) =>
    validator.validate([edit, change("tests/new.sh", undefined, `t test_new '${condition}'`)], {
      newTests: ["tests/new.sh"],
    });
  const feature = app.edit("lib.sh", /$/, " c=1");
  assert.deepEqual(brief(await withTest(feature, '[ "$c" = 1 ]')), ["solved", ["test_new"], [], []]);
  assert.deepEqual(brief(await withTest(feature, "true")), ["no_regression", [], [], []]);
  const cut = await withTest(feature, "false");
  assert.deepEqual([cut.status, cut.cause, cut.dropped, cut.changes], ["no_regression", "own_test", ["test_new"], [
    feature,
  ]]);
  assert.equal((await withTest(app.edit("unused.sh", "1", "2"), ". ./unused.sh")).status, "unverified");
});

Deno.test("a result that does not repeat is neither a fix nor a regression", async () => {
  const failsOnRun = async (failingRuns, lib) => {
    await using app = shellProject(lib, {
      test_goal: "[ $goal = 1 ]",
      test_moody: `echo >> $COUNT; case $(($(wc -l < $COUNT))) in ${failingRuns}) false;; esac`,
    });
    const validator = await app.validator("sh suite.sh", { extraEnv: { COUNT: app.home.path("count") } });
    const { status, flaky } = await validator.validate([app.edit("lib.sh", /.*/, "goal=1 # edited")]);
    return [status, flaky];
  };
  assert.deepEqual(await failsOnRun("1", "goal=1"), ["no_regression", ["test_moody"]]);
  assert.deepEqual(await failsOnRun("1|3", "goal=1"), ["failed", ["test_moody"]]);
  assert.deepEqual(await failsOnRun("2", "goal=0"), ["solved", ["test_moody"]]);
});

/** Judges an edit of `goal=0`. `script` is a `case` over the number of the run, and comes before the tests. */
async function judgeByRun(
  script,
  { command = "sh suite.sh", after = "", lib = "goal=0", added = [], ...options } = {},
) {
  const count = `echo >> $COUNT; run=$(($(wc -l < $COUNT))); case $run in ${script};; esac`;
  await using app = shellProject(`${lib}\n${count}`, { test_goal: "[ $goal = 1 ]" }, { "tests/last.sh": after });
  const validator = await app.validator(command, { extraEnv: { COUNT: app.home.path("count") }, ...options });
  const newTests = added.map(({ path }) => path);
  return await validator.validate([app.edit("lib.sh", /goal=./, "goal=1 # edited"), ...added], { newTests });
}

const BY_EXIT_CODE = { command: "sh suite.sh > /dev/null" };

Deno.test("a second run without the edit that crashes or times out confirms no fix", async () => {
  for (const command of [{}, BY_EXIT_CODE]) {
    for (const [mishap, reason] of [["exit 3", /exit code 3/], ["sleep 500", /timed out/]]) {
      const verdict = await judgeByRun(`4) ${mishap}`, { ...command, timeoutSeconds: 1 });
      assert.deepEqual([...brief(verdict), verdict.flaky], ["unverified", [], [], [], []]);
      assert.match(verdict.summary, reason);
    }
  }
});

Deno.test("a test's own result counts in a second run that crashes after it", async () => {
  const after = "[ $run != 4 ] || exit 3";
  const passed = await judgeByRun("4) goal=1", { after });
  assert.deepEqual([passed.status, passed.flaky], ["no_regression", ["test_goal"]]);
  assert.equal((await judgeByRun("4) true", { after })).status, "solved");
});

Deno.test("a first run that was slow once makes no edit a fix", async () => {
  const verdict = await judgeByRun("1) sleep 500", { lib: "goal=1", timeoutSeconds: 1 });
  assert.deepEqual(brief(verdict), ["no_regression", [], [], []]);
});

Deno.test("two timeouts are no hang where the tests need most of the limit", async () => {
  const verdict = await judgeByRun("1|4) sleep 500;; 2) sleep 1.1", { lib: "goal=1", timeoutSeconds: 2 });
  assert.equal(verdict.status, "unverified");
  assert.match(verdict.summary, /raise --test-timeout/);
});

Deno.test("a new test has to fail twice without the edit", async () => {
  const added = [change("tests/new.sh", undefined, `t test_new '[ -z "$moody" ]'`)];
  const status = async (script) => (await judgeByRun(script, { lib: "goal=1", added })).status;
  assert.equal(await status("3|5) moody=1"), "solved");
  assert.equal(await status("3) moody=1"), "no_regression");
  assert.equal(await status("3) exit 3"), "no_regression");
  assert.equal(await status("3) moody=1;; 5) exit 3"), "unverified");
});

Deno.test("a broken test is not cleared by a second run that leaves it out", async () => {
  const verdict = await judgeByRun("2) moody=1", { after: `[ $run = 3 ] || t test_other '[ -z "$moody" ]'` });
  assert.deepEqual([verdict.cause, verdict.broken], ["regression", ["test_other"]]);
});

Deno.test("a timeout does not show that the tests execute the edited file", async () => {
  await using app = shellProject("a=1", { test_a: "[ $a = 1 ]" }, { "unused.sh": "b=1" });
  const options = { timeoutSeconds: 1, extraEnv: { COUNT: app.home.path("count") } };
  const validator = await app.validator(
    "echo >> $COUNT; [ $(wc -l < $COUNT) != 3 ] || sleep 500; sh suite.sh",
    options,
  );
  assert.equal((await validator.validate([app.edit("unused.sh", "1", "2")])).status, "unverified");
});

Deno.test("the second run of a hang waits a multiple of the passing run, within the user's limit", async () => {
  const limitAfter = async (limitMs, durationMs) => {
    const asked = [];
    const checker = { check: ({ timeoutMs }) => asked.push(timeoutMs) };
    const runs = new TestRuns(checker, { root: "/", paths: [] }, "check", "");
    runs.timeBy({ timedOut: true, limitMs }, false);
    await runs.all({ purpose: "without_edit", timedBy: { durationMs } });
    return asked.at(-1);
  };
  assert.equal(await limitAfter(600_000, 100), 60_000);
  assert.equal(await limitAfter(600_000, 20_000), 100_000);
  assert.equal(await limitAfter(30_000, 100), 30_000);
});

Deno.test("an unknown runner is judged by its exit code", async () => {
  await using app = project({ "value": "1" });
  const validator = await app.validator(`grep -q 2 value || { echo "expected 2, got $(cat value)"; exit 1; }`);
  assert.match((await validator.baseline()).failure, /expected 2, got 1/);
  assert.match((await validator.validate([app.edit("value", "1", "3")])).failure, /expected 2, got 3/);
  assert.equal((await validator.validate([app.edit("value", "1", "2")])).status, "solved");
});

Deno.test("a step that fails after the tests have passed is no success", async () => {
  await using app = shellProject("goal=0", { test_goal: "[ $goal = 1 ]" });
  const validator = await app.validator("sh suite.sh && ! grep TODO lib.sh");
  const verdict = await validator.validate([app.edit("lib.sh", "0", "1 # TODO")]);
  assert.equal(verdict.status, "partial");
  assert.match(verdict.failure, /goal=1 # TODO/);
});

Deno.test("the linter refuses new complaints only", async () => {
  for (const start of ["goal=0", "goal=0\n# TODO old"]) {
    await using app = shellProject(start, { test_goal: "[ $goal = 1 ]" });
    const validator = await app.validator("sh suite.sh", { lintCommand: "! grep -Hn TODO lib.sh" });
    const refused = await validator.validate([app.edit("lib.sh", "0", "1 # TODO")]);
    assert.equal(refused.cause, "lint");
    assert.match(refused.failure, /lib\.sh:1:goal=1 # TODO/);
    assert.equal((await validator.validate([app.edit("lib.sh", "0", "1")])).status, "solved");
  }
});

Deno.test("what the setup command makes lasts through every reset, outside the checkout", async () => {
  await using app = shellProject("goal=0", { test_goal: "[ $goal = $(cat made/want) ]" });
  const validator = await app.validator("sh suite.sh", { setupCommand: "mkdir made && echo 1 > made/want" });
  assert.equal((await validator.validate([app.edit("lib.sh", "0", "1")])).status, "solved");
  assert.ok(!isThere(app.path("made")));
});

Deno.test("a command that cannot start is the environment's failure", async () => {
  await using app = project({
    ".gitignore": "tools\n",
    "tools/run": "",
    "package.json": '{ "devDependencies": { "left-pad": "1" } }',
  });
  const fails = async (command, options, expected) =>
    await assert.rejects((await app.validator(command, options)).baseline(), { kind: "validation", ...expected });
  await fails(".venv/bin/pytest", {}, { message: /could not start \(exit code 127\)/ });
  await fails("tools/run", {}, { hint: /--copy-ignored tools/ });
  await fails("echo 'python3: No module named runner'; false", {}, { message: /No module named/ });
  await fails(`node -e 'require("left-pad")'`, {}, { message: /could not start/ });
  await fails("true", { setupCommand: "echo no network; false" }, { message: /setup command failed.*\nno network/ });
  await fails("true", { testWrapper: "false" }, { message: /wrapper could not start/ });
  await fails("true", { lintCommand: "no-such-linter" }, { message: /lint command could not start/ });
});

Deno.test("the wrapper surrounds the whole command, and paths of the checkout lead to the copy", async () => {
  await using app = project({ "value": "1" });
  const command = `cd ${app.root} && test "$INSIDE" = "$PWD" && grep -q 2 value "$DATA" && grep -q 2 "$DATA"`;
  const options = { testWrapper: 'env INSIDE="$CRA_WORKSPACE"', extraEnv: { DATA: app.path("value") } };
  assert.equal(
    (await (await app.validator(command, options)).validate([app.edit("value", "1", "2")])).status,
    "solved",
  );
});

Deno.test("in place, the checkout is as it was after each verdict", async () => {
  await using app = shellProject("goal=0", { test_goal: "[ $goal = 1 ]" });
  const validator = await app.validator("sh suite.sh", { inPlace: true });
  assert.equal((await validator.validate([app.edit("lib.sh", "0", "1")])).status, "solved");
  assert.equal(app.git("status", "-s"), "");
});

Deno.test("in place, an edit is refused if the user changed its file after the first run", async () => {
  for (const [command, earlierAttempts] of [["sh suite.sh", 0], ["sh suite.sh", 2], [undefined, 0]]) {
    await using app = shellProject("goal=0", { test_goal: "[ $goal = 1 ]" });
    const validator = await app.validator(command, { inPlace: true, setupCommand: "echo ' # tidied' >> lib.sh" });
    await validator.baseline();
    for (let n = 0; n < earlierAttempts; n++) await validator.validate([app.edit("lib.sh", "0", "2")]);
    app.write({ "lib.sh": "goal=0 mine=1" });
    await assert.rejects(validator.validate([app.edit("lib.sh", /.*/, "goal=1")]), { message: /lib\.sh changed/ });
    assert.equal(app.read("lib.sh"), "goal=0 mine=1");
    assert.match(app.read(`.clean_room/patches/${app.run.taskId}.patch`), /^\+goal=1/m);
  }
});

Deno.test("a target that passes only beside a new test file is not fixed", async () => {
  await using app = shellProject("goal=0", { test_goal: "[ $goal = 1 ]" });
  const validator = await app.validator("sh suite.sh");
  const withTest = (edit, text) =>
    validator.validate([edit, change("tests/a.sh", undefined, text)], { newTests: ["tests/a.sh"] });
  const propped = await withTest(app.edit("lib.sh", "0", "2"), "goal=1");
  assert.deepEqual(brief(propped), ["unverified", [], [], []]);
  assert.match(propped.summary, /Without the new tests\/a\.sh/);
  assert.equal((await withTest(app.edit("lib.sh", "0", "1"), "t test_new true")).status, "solved");
});

Deno.test("a workspace package's dependency that is not installed is the environment's failure", async () => {
  await using app = project({ ".gitignore": "node_modules\n", "a/package.json": '{ "dependencies": { "pad": "1" } }' });
  const baseline = async () => (await app.validator(`echo "Cannot find module 'pad/typo'"; false`)).baseline();
  await assert.rejects(baseline(), { kind: "validation", hint: "Install pad, which a/package.json declares." });
  for (const folder of ["node_modules", "a/node_modules"]) {
    app.write({ [`${folder}/pad/package.json`]: '{ "name": "pad" }' });
    assert.equal((await baseline()).failing.length, 1);
    app.remove(folder);
  }
});

Deno.test("the events of a check share an id, also while two checks run at once", async () => {
  await using app = project({ "a.py": "" });
  const commands = ["echo one", "echo two"];
  await Promise.all(commands.map(async (command) => (await app.validator(command)).baseline()));
  const events = app.run.events.filter(({ type }) => type.startsWith("check."));
  const stories = [...Map.groupBy(events, ({ check_id }) => check_id).values()]
    .map((own) => own.map(({ command, text, output }) => command ?? text ?? output));
  assert.deepEqual(stories.sort(), [["echo one", "one\n", "one"], ["echo two", "two\n", "two"]]);
});

Deno.test("in place, a user's change is noticed under the same size and time, and a test's chmod is none", async () => {
  await using app = shellProject("goal=0", { test_goal: "[ $goal = 1 ]" }, { "note.txt": "aaa" });
  const validator = await app.validator("sh suite.sh", { inPlace: true });
  await validator.baseline();
  Deno.chmodSync(app.path("lib.sh"), 0o755);
  assert.equal((await validator.validate([app.edit("lib.sh", "0", "1")])).status, "solved");
  const { mtime } = Deno.statSync(app.path("note.txt"));
  app.write({ "note.txt": "bbb" });
  Deno.utimeSync(app.path("note.txt"), mtime, mtime);
  await assert.rejects(validator.validate([app.edit("note.txt", /.*/, "ccc")]), { message: /note\.txt changed/ });
});
