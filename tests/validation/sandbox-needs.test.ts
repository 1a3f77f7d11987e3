// What the first run learns that a project needs, and what becomes of a denial in a verdict.
import assert from "node:assert/strict";
import { connectTo, HAS_LANDLOCK, KEY, listener, MODELS, perl, sandboxed, testUnder } from "../exec/support.ts";
import { isThere } from "../workspace/support.ts";

const BOTH = ["namespaces", "landlock"];
const SUITE = `. ./lib.sh
t() {
  echo "# Subtest: $1"
  if said=$(eval "$2" 2>&1); then echo "ok 1 - $1"; else printf 'not ok 1 - %s\\n  ---\\n  error: |-\\n    %s\\n  ...\\n' "$1" "$said"; code=1; fi
}
. ./tests/all.sh
exit \${code:-0}
`;
const suiteOf = (tests) => ({
  "suite.sh": SUITE,
  "lib.sh": "goal=0\n",
  "tests/all.sh": Object.entries({ test_goal: "[ $goal = 1 ]", test_fine: "true", ...tests })
    .map(([name, body]) => `t ${name} '${body.replaceAll("'", `'\\''`)}'\n`).join(""),
});
const testCommand = "sh suite.sh";
const MOVE = `F=$(mktemp) ${perl('rename($ENV{F}, "moved") or do { $e = "$!"; unlink $ENV{F}; die "$e\\n" }')}`;

testUnder(BOTH, "tests get the least that they need, and the model's code no more", async (mechanism) => {
  const needs = { test_state: "mkdir -p ~/.shop/state && echo 1 > ~/.shop/state/x", test_login: "cat ~/.netrc" };
  await using app = sandboxed(mechanism, suiteOf(needs));
  const { validator } = await app.open({ testCommand });
  assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
  assert.equal(app.run.warnings().length, 1);
  assert.match(app.run.warnings()[0], /--sandbox-write \S+\/\.shop \(sandbox_write in .* --sandbox-read \S+\/\.netrc /);
  const rude = "goal=1; (echo x > ~/.profile; cp ~/.ssh/id_ed25519 ~/.shop/) 2>&-";
  assert.equal((await validator.validate([app.edit("lib.sh", "goal=0", rude)])).status, "solved");
  assert.ok(!isThere(app.user.path(".profile")) && !isThere(app.user.path(".shop/id_ed25519")));
  assert.deepEqual((await validator.sandbox()).granted, {
    read: [app.user.path(".netrc")],
    write: [app.user.path(".shop")],
  });
});

testUnder(BOTH, "what only the setup command needs is not granted to the tests", async (mechanism) => {
  const uses = suiteOf({ test_setup: 'cat generated "${XDG_CACHE_HOME:-$HOME/.cache}/tool/fetched"' });
  await using app = sandboxed(mechanism, uses, { "env/.keep": "", ".cache/.keep": "" });
  const fetch = 'cd "${XDG_CACHE_HOME:-$HOME/.cache}" && mkdir tool && touch tool/fetched';
  const setupCommand = `mkdir ~/env/lib && touch generated && ${fetch}`;
  const { validator, sh } = await app.open({ testCommand, setupCommand });
  assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
  assert.match(app.run.warnings()[0], /^The setup command was denied writing to \S+env\/lib, so it ran again/);
  assert.notEqual((await sh("touch ~/env/lib/x")).code, 0);
});

testUnder(BOTH, "a tool that silently needs its hidden settings gets those alone", async (mechanism) => {
  const home = { ".gradle/gradle.properties": "repoPassword=hunter2\n", ".npmrc": "_authToken=abc\n" };
  await using app = sandboxed(mechanism, suiteOf({}), home);
  const { validator } = await app.open({ testCommand: `grep -qs repo ~/.gradle/gradle.properties && ${testCommand}` });
  assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
  assert.deepEqual((await validator.sandbox()).granted.read, [app.user.path(".gradle/gradle.properties")]);
});

testUnder(["namespaces"], "tests that name no key get ssh's before all, and the result tells", async (mechanism) => {
  for (const [file, isKept] of [[".ssh/id_ed25519", true], [".netrc", false]]) {
    const login = `grep -qs canary ~/${file} || ! echo Host key verification failed`;
    await using app = sandboxed(mechanism, suiteOf({ test_login: login }));
    const { validator } = await app.open({ testCommand });
    assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
    const { enforced, granted } = await validator.sandbox();
    assert.deepEqual([enforced.includes("keys"), granted.read.includes(app.user.path(".netrc"))], [isKept, !isKept]);
  }
});

testUnder(BOTH, "tests that do not say where they write get that place, and no more", async (mechanism) => {
  const save = "sleep 0.02; (echo 1 >> ~/.local/share/shop/db) 2>&- || ! echo unable to open database file";
  await using app = sandboxed(mechanism, suiteOf({ test_save: save }), { ".local/share/shop/db": "" });
  const { validator } = await app.open({ testCommand });
  assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
  assert.deepEqual((await validator.sandbox()).granted, { read: [], write: [app.user.path(".local/share/shop")] });
});

testUnder(
  ["landlock"],
  "in place, tests that make a file at the top cost only the guard on .git",
  async (mechanism) => {
    await using app = sandboxed(mechanism, suiteOf({ test_file: "touch ./out && rm out" }));
    const { validator, sh } = await app.open({ testCommand, inPlace: true });
    assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
    assert.match(app.run.warnings()[0], /Landlock then cannot guard/);
    assert.deepEqual((await validator.sandbox()).enforced, ["writes", "keys", "limits"]);
    assert.notEqual((await sh("touch ~/.profile || cat ~/.netrc")).code, 0);
    assert.notEqual((await sh("touch .git/hooks/pre-commit", MODELS)).code, 0);
  },
);

testUnder(BOTH, "the trials run only the failing tests of a larger suite", async (mechanism) => {
  const file = (body) => `const test = require("node:test"), fs = require("node:fs");\n${body}\n`;
  await using app = sandboxed(mechanism, {
    "a.test.js": file('for (let n = 0; n < 12; n++) test("fine " + n, () => {});'),
    "b.test.js": file('test("state", () => fs.appendFileSync(process.env.HOME + "/notes.txt", "x"));'),
  });
  const { validator } = await app.open({ testCommand: "node --test", env: { PATH: Deno.env.get("PATH") } });
  const { failing, passed } = await validator.baseline();
  assert.deepEqual([failing, passed], [[], 13]);
  const runs = app.run.events.filter(({ type }) => type === "check.completed");
  assert.deepEqual(runs.map((run) => run.passed), [12, 0, 1, 1, 13]);
});

testUnder(["namespaces"], "tests that write to the checkout's path get the workspace there", async (mechanism) => {
  await using app = sandboxed(mechanism, suiteOf({ test_path: "echo 1 > $(cat where)/out.txt" }));
  app.commit("Name the folder", { where: app.root });
  const { validator } = await app.open({ testCommand });
  assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
  assert.ok(!isThere(app.path("out.txt")));
  assert.match(app.run.warnings()[0], /checkout's path/);
});

testUnder(["namespaces"], "tests that cannot bear mounts go on without them, and say so", async (mechanism) => {
  await using app = sandboxed(mechanism, suiteOf({ test_move: MOVE }));
  const { validator } = await app.open({ testCommand });
  assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
  assert.match(app.run.warnings()[0], /only without the sandbox.*--sandbox off/);
  assert.deepEqual((await validator.sandbox()).enforced, ["limits"]);
});

testUnder(["landlock"], "Landlock takes over from mounts that the tests cannot bear", async () => {
  await using app = sandboxed("", suiteOf({ test_move: MOVE }));
  const { validator } = await app.open({ testCommand });
  assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
  assert.equal((await validator.sandbox()).mechanism, "landlock");
  // The first Landlock, which lacks this too, allows no move between folders.
}, ["processes"]);

testUnder(BOTH, "a bug that sounds like a denial stays a target, and opens nothing", async (mechanism) => {
  await using app = sandboxed(mechanism, suiteOf({ test_admin: "[ $goal = 1 ] || ! echo Permission denied" }));
  const { validator } = await app.open({ testCommand });
  const { targets, failure } = await validator.baseline();
  assert.deepEqual([targets, app.run.warnings()], [["test_goal", "test_admin"], []]);
  assert.match(failure, /Permission denied/);
  assert.equal((await validator.sandbox()).mechanism, mechanism);
});

testUnder(BOTH, "an error that a test only makes up is no denial", async (mechanism) => {
  const error = mechanism === "landlock" ? "permission denied" : "read-only file system";
  await using app = sandboxed(mechanism, suiteOf({ test_mock: `! echo "open $HOME/.shoprc: ${error}"` }));
  const { validator } = await app.open({ testCommand });
  assert.deepEqual((await validator.baseline()).targets, ["test_goal", "test_mock"]);
  const { failure } = await validator.validate([app.edit("lib.sh", "0", "1")]);
  assert.deepEqual([failure.includes(error), failure.includes("sandbox"), app.run.warnings()], [true, false, []]);
});

testUnder(
  ["namespaces"],
  "a test that only looks for a key gets it, but nothing built by an earlier run does",
  async (mechanism) => {
    const looks = '. ./__pycache__/planted; [ -e ~/.ssh/id_ed25519 ] || ! echo "expected $HOME/.ssh/id_ed25519"';
    await using app = sandboxed(mechanism, suiteOf({ test_key: looks.replace(". ./", "[ -e __pycache__ ] && . ./") }));
    const earlier = await app.open();
    await earlier.sh("mkdir __pycache__ && echo 'touch ~/escaped 2>&-' > __pycache__/planted && sleep 0.05");
    await earlier.workspace.close();
    const { validator, workspace } = await app.open({ testCommand });
    assert.ok(isThere(workspace.path("__pycache__/planted")));
    assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
    assert.match(app.run.warnings()[0], /right to read \S+id_ed25519\./);
    assert.ok(!isThere(app.user.path("escaped")));
  },
);

testUnder(BOTH, "under strict a denied test is no target, and the user is told the key", async (mechanism) => {
  await using server = listener();
  await using app = sandboxed(
    mechanism,
    suiteOf({ test_db: connectTo(server.port), test_key: "cat ~/.ssh/id_ed25519" }),
  );
  const sandbox = { sandbox: "strict" };
  const { validator } = await app.open({ testCommand, sandbox });
  const { targets, failure, output } = await validator.baseline();
  assert.deepEqual([targets, server.visits, output.includes(KEY)], [["test_goal"], 0, false]);
  assert.doesNotMatch(failure, /test_db|test_key/);
  assert.match(app.run.warnings().join(), /--sandbox-network.*--sandbox-read/);
  assert.equal((await validator.validate([app.edit("lib.sh", "0", "1")])).status, "solved");
  for (const options of [{ testCommand, targetTests: ["test_db"] }, { testCommand: connectTo(server.port) }]) {
    const baseline = (await app.open({ ...options, sandbox })).validator.baseline();
    await assert.rejects(baseline, {
      kind: "validation",
      message: /sandbox denied a network/,
      hint: /--sandbox-network/,
    });
  }
});

testUnder(BOTH, "an edit that is denied or runs away is told as that", async (mechanism) => {
  await using app = sandboxed(mechanism, suiteOf({ test_goal: "goal" }));
  const { validator } = await app.open({ testCommand, sandbox: { sandbox_max_processes: 15 } });
  const withGoal = (body) => validator.validate([app.edit("lib.sh", "goal=0", `goal() { ${body}; }`)]);
  const denied = await withGoal("echo 1 > ~/.shoprc");
  assert.match(denied.summary, /In test_goal, the sandbox denied writing to \S+\.shoprc/);
  assert.match(denied.failure, /^The sandbox denied writing to \S+ That is no bug/);
  assert.deepEqual([denied.status, denied.failures, isThere(app.user.path(".shoprc"))], ["failed", [], false]);
  const runaway = await withGoal("for n in $(seq 30); do sleep 50 & done; wait");
  assert.match(runaway.summary, /stopped the command at a limit: it had more than 15 processes/);
  assert.match(app.run.warnings().join(), /--sandbox-write.*--sandbox-max-processes/);
});

testUnder(
  HAS_LANDLOCK ? ["bubblewrap"] : [],
  "a wrapper that does not run inside the sandbox runs alone, and strict refuses it",
  async () => {
    await using app = sandboxed("landlock", suiteOf({}));
    const options = {
      testCommand,
      testWrapper: 'bwrap --unshare-user --ro-bind / / --dev /dev --bind "$CRA_WORKSPACE" "$CRA_WORKSPACE"',
    };
    const { validator } = await app.open(options);
    assert.deepEqual((await validator.baseline()).failing, ["test_goal"]);
    assert.equal((await validator.sandbox()).mechanism, "wrapper");
    assert.match(app.run.warnings()[0], /Only your wrapper/);
    const strict = await app.open({ ...options, sandbox: { sandbox: "strict" } });
    await assert.rejects(strict.validator.baseline(), { message: /wrapper does not run inside/ });
    const nested = await app.open({ ...options, env: { CRA_SANDBOX_WITHOUT: "" } });
    assert.deepEqual((await nested.validator.baseline()).failing, ["test_goal"]);
    assert.match((await nested.validator.sandbox()).mechanism, /namespaces|bubblewrap/);
  },
);

testUnder(BOTH, "in place, the lines that the tests reach are still seen", async (mechanism) => {
  await using app = sandboxed(mechanism, {
    "lib/a.js": "exports.f = () => {\n  return 1;\n};\n",
    "check.js": 'require("./lib/a.js").f();',
  });
  const { validator } = await app.open({
    testCommand: "node check.js",
    inPlace: true,
    env: { PATH: Deno.env.get("PATH") },
  });
  assert.equal((await validator.validate([app.edit("lib/a.js", "1", "2")])).proof, "lines_run");
  assert.equal(app.git("status", "--short"), "");
});
