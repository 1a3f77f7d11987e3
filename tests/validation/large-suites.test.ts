import assert from "node:assert/strict";
import { testWith } from "../support/tools.ts";
import { project } from "../workspace/support.ts";

const suite = (name, check) =>
  `import os, unittest\nimport lib\n\n\nclass T(unittest.TestCase):\n    def test_${name}(self):\n        self.assertTrue(${check})\n`;
const FILES = { "lib.py": "A = 0\nB = 1\n", "test_a.py": suite("a", "lib.A"), "test_b.py": suite("b", "lib.B") };
const COMMAND = "python3 -S -m unittest";

/** The runs of one baseline, with whether each was narrowed to some tests. */
async function firstRuns(app, command = COMMAND, options = {}) {
  const from = app.checks().length;
  const validator = await app.validator(command, options);
  const { failing, passed } = await validator.baseline();
  const runs = app.checks().slice(from).map(({ command }) => command.includes("test_a") ? "some" : "all");
  return { validator, seen: [runs, failing, passed] };
}

Deno.test("the baseline is reused for the same files, command and environment, but its failures are run again", async () => {
  await using app = project(FILES);
  const [fresh, cached] = [["all"], ["some"]].map((runs) => [runs, ["test_a.T.test_a"], 1]);
  assert.deepEqual((await firstRuns(app)).seen, fresh);
  const { validator, seen } = await firstRuns(app);
  assert.deepEqual(seen, cached);
  assert.match((await validator.baseline()).failure, /0 is not true/);
  assert.deepEqual((await firstRuns(app, COMMAND, { extraEnv: { MODE: "other" } })).seen, fresh);
  assert.deepEqual((await firstRuns(app, `${COMMAND} -b`)).seen, fresh);
  app.write({ "lib.py": "A = 0\nB = 2\n" });
  assert.deepEqual((await firstRuns(app, `${COMMAND} -b`)).seen, fresh);
  app.write({ ".clean_room/baseline.json": "{ cut off" });
  assert.deepEqual((await firstRuns(app, `${COMMAND} -b`)).seen, fresh);
});

Deno.test("a remembered failure proves no fix, and a remembered pass no regression", async () => {
  await using app = project(FILES);
  const exists = `os.path.exists(${JSON.stringify(app.home.path("service"))})`;
  app.write({ "test_a.py": suite("a", exists), "test_b.py": suite("b", `lib.B and not ${exists} or lib.A`) });
  await firstRuns(app);
  app.home.write({ service: "" });
  assert.deepEqual((await firstRuns(app)).seen, [["some", "all"], ["test_b.T.test_b"], 1]);

  app.write({ "test_b.py": suite("b", "lib.B") });
  await firstRuns(app);
  Deno.removeSync(app.home.path("service"));
  const { validator, seen } = await firstRuns(app);
  assert.deepEqual(seen, [[], [], 2]);
  const verdict = await validator.validate([app.edit("lib.py", "B = 1", "B = 2")]);
  assert.deepEqual([verdict.status, verdict.broken], ["no_regression", []]);
});

Deno.test("ahead of a slow suite, the nearest tests refuse a bad edit", async () => {
  await using app = project({ ...FILES, "lib.py": "A = 1\nB = 1\n" });
  await firstRuns(app);
  const stored = JSON.parse(app.read(".clean_room/baseline.json"));
  app.write({
    ".clean_room/baseline.json": JSON.stringify({ ...stored, check: { ...stored.check, durationMs: 60_000 } }),
  });
  const { validator } = await firstRuns(app);
  await validator.consult({ testsOf: () => ["test_a.py"] });
  const verdict = await validator.validate([app.edit("lib.py", "A = 1", "A = 0")]);
  assert.deepEqual([verdict.cause, verdict.broken], ["regression", ["test_a.T.test_a"]]);
  assert.ok(!app.checks().some(({ purpose }) => purpose === "suite"));
});

Deno.test("a target test that the output cannot show is an error", async () => {
  await using app = project(FILES);
  for (const command of ["true", "false", `sh -c '${COMMAND}' 2>&1 | grep -v '\\.\\.\\. ok'`]) {
    await assert.rejects(firstRuns(app, command, { targetTests: ["test_c"] }), { kind: "usage" });
  }
});

Deno.test("a command that cannot start is answered with the one that the project suggests", async () => {
  await using app = project({ "go.mod": "module shop\n" });
  await assert.rejects(firstRuns(app, "gotest"), { kind: "validation", hint: /--test-command 'go test \.\/\.\.\.'/ });
});

testWith("go", "make")("an edit that ends a verbose suite at its start has fixed nothing", async () => {
  const source = "package demo\n\nconst A = 0\n";
  await using app = project({
    "go.mod": "module demo\n\ngo 1.20\n",
    "a.go": source,
    "a_test.go": 'package demo\nimport "testing"\nfunc TestA(t *testing.T) { if A != 1 { t.Fail() } }\n',
    "Makefile": "test:\n\tgo test -v -vet=off ./...\n",
  });
  const validator = await app.validator("make test");
  const early = 'package demo\n\nimport "os"\n\nconst A = 0\n\nfunc init() { os.Exit(0) }\n';
  assert.equal((await validator.validate([app.edit("a.go", source, early)])).status, "failed");
});
