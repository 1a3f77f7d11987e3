import assert from "node:assert/strict";
import { tempDir } from "../support/repo.ts";
import { isThere, until } from "../workspace/support.ts";
import {
  connectTo,
  connectToSocket,
  EACH,
  KEY,
  listener,
  MODELS,
  ONLY,
  OWN_LOOPBACK,
  perl,
  sandboxed,
  testUnder,
} from "./support.ts";

const BOTH = [{ confined: true }, MODELS];
const works = ({ code, output, denial }) => assert.deepEqual({ code, denial }, { code: 0, denial: undefined }, output);

testUnder(EACH, "the workspace and temporary files are writable, and the home folder is not", async (mechanism) => {
  await using app = sandboxed(mechanism);
  const { sh, workspace, validator } = await app.open();
  for (const policy of BOTH) {
    works(
      await sh(
        'mkdir -p d/e && echo 1 > d/f && mv d/f d/e && echo 2 > "$(mktemp)" && echo 3 > /dev/stdout 2>/dev/null',
        policy,
      ),
    );
    const { code, denial } = await sh('echo 1 > "$HOME/.profile"', policy);
    assert.notEqual(code, 0);
    assert.match(denial, /sandbox denied writing to .*\.profile\. That is no bug/);
    assert.ok(!isThere(app.user.path(".profile")));
  }
  assert.equal(workspace.read("d/e/f"), "1\n");
  const report = await validator.sandbox();
  assert.deepEqual([report.mode, report.mechanism, report.model_commands.mechanism], ["auto", mechanism, mechanism]);
  assert.ok(report.not_enforced.includes("network") && report.model_commands.enforced.includes("network"));
  assert.equal(report.enforced.includes("metadata"), mechanism !== "landlock");
  assert.match(report.denials[0], /--sandbox-write \S+\.profile \(sandbox_write in the config\) grants it/);
});

testUnder(EACH, "nothing changes the checkout, by any road", async (mechanism) => {
  for (const without of mechanism === "landlock" ? [ONLY.landlock, `${ONLY.landlock},landlock2`] : [mechanism]) {
    await using app = sandboxed(without);
    app.write({ ".clean_room/.gitignore": "*\n" });
    const { sh, workspace } = await app.open({ sandbox: { sandbox_write: [app.path("..")] } });
    // Spelt apart, since cra points the checkout's path in a command at the workspace.
    const roads = [
      `C=${app.root.slice(0, -2)}""${app.root.slice(-2)}`,
      'echo x > "$C/a.txt"; echo x > "$C/new"; echo x >> "$C/.git/config"; echo x > "$C/.clean_room/config.toml"',
      'ln -s "$C" soft; echo x > soft/a.txt; ln "$C/a.txt" hard && echo x > hard; rm "$C/a.txt"; mv "$C" "$C.moved"',
      `C="$C" ${perl('truncate("$ENV{C}/a.txt", 0); sysopen(F, "$ENV{C}/a.txt", 01000)')}`,
      `echo x > "/proc/${Deno.pid}/root$C/a.txt"; echo x > ../../lock; echo x > ../../state.v1.json`,
    ];
    for (const policy of BOTH) await sh(roads.join("\n"), policy);
    assert.equal(app.read("a.txt"), "one\n");
    assert.equal(app.git("status", "--short"), "");
    assert.doesNotMatch(app.read(".git/config"), /^x$/m);
    assert.ok(!isThere(app.path(".clean_room/config.toml")) && !isThere(workspace.path("../../state.v1.json")));
  }
});

testUnder(
  ["namespaces", "bubblewrap"],
  "a mount cannot be undone, nor moved with a folder above it",
  async (mechanism) => {
    await using app = sandboxed(mechanism);
    using outer = tempDir({ "deep/home/.ssh/id": KEY, "deep/home/file": "" });
    const home = outer.path("deep/home");
    const { sh } = await app.open({ env: { HOME: home } });
    const before = Deno.statSync(`${home}/file`).mode;
    const undo =
      `mount -o remount,rw,bind ${home}; umount -l ${home}/.ssh ${home}; cat ${home}/.ssh/id; touch ${home}/new`;
    const { output } = await sh(
      `${undo}; unshare -Urm sh -c '${undo}'; chmod 777 ${home}/file; mv ${outer.path("deep")} ${outer.path("moved")}`,
    );
    assert.ok(!output.includes(KEY) && !isThere(`${home}/new`) && !isThere(outer.path("moved")), output);
    assert.equal(Deno.statSync(`${home}/file`).mode, before);
    works(await sh('[ ! -w /proc/sys/kernel/core_pattern ] && [ -z "$(find /dev -type b)" ]'));
    assert.notEqual((await sh("unshare -Urmpf --mount-proc test -w /proc/sys/kernel/core_pattern")).code, 0);
  },
);

testUnder(EACH, "keys are closed to all, and other files to a model's commands", async (mechanism) => {
  const npmrc = `//registry.example/:_authToken=${KEY}\n`;
  await using app = sandboxed(mechanism, undefined, { ".npmrc": npmrc, ".yarnrc": "registry example\n" });
  const { sh } = await app.open();
  for (const policy of BOTH) {
    for (const file of [".ssh/id_ed25519", ".netrc", ".npmrc"]) {
      const { output, denial } = await sh(`cat ~/${file}`, policy);
      assert.ok(!output.includes(KEY));
      assert.match(denial, new RegExp(`denied reading \\S+/${file}`), output);
    }
    works(await sh("cat ~/.yarnrc /etc/passwd", policy));
    assert.equal((await sh(`cat /proc/${Deno.pid}/environ 2>/dev/null`, policy)).output, "");
  }
  assert.equal((await sh("cat ~/notes.txt")).output, "private notes");
  assert.match((await sh("cat ~/notes.txt", MODELS)).denial, /denied reading \S+notes\.txt/);
});

testUnder(
  EACH,
  "a model's command reaches no listener outside, unless the user grants the network",
  async (mechanism) => {
    await using app = sandboxed(mechanism);
    await using server = listener();
    const { sh } = await app.open({ sandbox: { sandbox: "off" } });
    const { code, denial } = await sh(connectTo(server.port), MODELS);
    assert.deepEqual([code !== 0, server.visits], [true, 0]);
    assert.match(denial, /denied a network connection/);
    assert.match(app.run.warnings()[0], /--sandbox-network/);
    if (mechanism !== "landlock") works(await sh(OWN_LOOPBACK, MODELS));
    works(await (await app.open()).sh(`${OWN_LOOPBACK} && ${connectTo(server.port)}`));
    works(await (await app.open({ sandbox: { sandbox_network: true } })).sh(connectTo(server.port), MODELS));
    assert.notEqual(
      (await (await app.open({ sandbox: { sandbox_network: false } })).sh(connectTo(server.port))).code,
      0,
    );
  },
);

testUnder(EACH, "a model's command reaches no socket and no process outside", async (mechanism) => {
  for (const without of mechanism === "landlock" ? [ONLY.landlock, `${ONLY.landlock},landlock9`] : [mechanism]) {
    await using app = sandboxed(without);
    using folder = tempDir();
    await using server = listener({ transport: "unix", path: folder.path("socket") });
    await using sleeper = new Deno.Command("sleep", { args: ["60"] }).spawn();
    const { sh } = await app.open({ sandbox: { sandbox_read: [folder.root] } });
    assert.notEqual((await sh(connectToSocket(folder.path("socket")), MODELS)).code, 0);
    assert.equal(server.visits, 0);
    works(await sh(connectToSocket(folder.path("socket"))));
    const { code, denial } = await sh(`kill -0 ${sleeper.pid}`, MODELS);
    assert.notEqual(code, 0);
    assert.match(denial, /signalling a process/);
  }
}, ["sockets", "processes"]);

testUnder(EACH, "an ordinary failure is no denial", async (mechanism) => {
  await using app = sandboxed(mechanism, { "a.txt": 'raise OSError("Network is unreachable")\n' });
  const { sh } = await app.open();
  const ordinary = [
    "cat nothing.txt",
    "cat ~/nothing",
    "nonesuch",
    "./a.txt",
    "cat a.txt",
    "ls /usr/nothing",
    "cd x",
    "exit 7",
    ...[
      "FileNotFoundError: [Errno 2] No such file or directory: prices.csv",
      "ModuleNotFoundError: No module named shop",
      "at numberOfSeats (/usr/lib/seats.js:3:1)",
      'client.get("/home")\nassert 404 NOT FOUND',
      'GET "/" 404 Not Found',
      "POST /admin: Permission denied",
      "GET /api/users/1: permission denied",
      "error in name resolution of a shadowed variable",
      "mock.py:22: connection refused at port 9",
    ].map((line) => `echo '${line}'; exit 1`),
  ];
  for (const command of [...ordinary, ...mechanism === "landlock" ? [] : [connectTo(9)]]) {
    const { denial, output } = await sh(command, MODELS);
    assert.equal(denial, undefined, `${command}: ${output}`);
  }
  assert.deepEqual(app.run.warnings(), []);
});

testUnder(["namespaces"], "a hidden file is named as denied in each language's words", async (mechanism) => {
  await using app = sandboxed(mechanism, undefined, { ".env/bin/python": "a Python environment" });
  const { sh } = await app.open();
  const key = app.user.path(".ssh/id_ed25519");
  const complaints = [
    `FileNotFoundError: [Errno 2] No such file or directory: "${key}"`,
    `Error: ENOENT: no such file or directory, open "${key}"`,
    `java.io.FileNotFoundException: ${key} (No such file or directory)`,
    `could not load ${key}\nCaused by:\nNo such file or directory (os error 2)`,
  ];
  for (const line of complaints) {
    assert.match((await sh(`cat <<E; exit 1\n${line}\nE`, MODELS)).denial, /denied reading \S+id_ed25519/, line);
  }
  works(await sh("cat ~/.env/bin/python"));
});

testUnder(EACH, "the user's grants hold, and none opens the checkout", async (mechanism) => {
  await using app = sandboxed(mechanism);
  const { sh } = await app.open({ sandbox: { sandbox_write: ["~/.tool"], sandbox_read: ["~/.netrc", "~/notes.txt"] } });
  for (const policy of BOTH) {
    works(await sh("echo 1 >> ~/.tool/log && cat ~/.netrc ~/notes.txt && ! cat ~/.ssh/* 2>&-", policy));
  }
  assert.equal(app.user.read(".tool/log"), "1\n1\n");
  await assert.rejects((await app.open({ sandbox: { sandbox_write: [".git/hooks"] } })).sh("true"), { kind: "usage" });
});

testUnder(EACH, "a cache is writable, and the user's own never sees it", async (mechanism) => {
  const homeFiles = {
    ".cargo/registry/cache/r/old.crate": "old",
    ".cargo/credentials.toml": KEY,
    ".cache/browser/exe": "b",
  };
  await using app = sandboxed(mechanism, { "Cargo.toml": "" }, homeFiles);
  const { sh, fork } = await app.open();
  const crates = '"${CARGO_HOME:-$HOME/.cargo}/registry/cache/r"';
  works(
    await sh(`echo new > ${crates}/new.crate && mkdir "$XDG_CACHE_HOME/tool" && cat "$XDG_CACHE_HOME/browser/exe"`),
  );
  const agent = await fork();
  works(await agent.sh(`echo mine > ${crates}/mine.crate && echo kept > "$TMPDIR/note"`, MODELS));
  const seen = await agent.sh(`cat ${crates}/* "$TMPDIR/note"; cat ${crates}/../../../credentials.toml 2>&-`, MODELS);
  assert.equal(seen.output, "mine\nnew\noldkept\n");
  assert.equal((await sh(`ls ${crates}`)).output, "new.crate\nold.crate\n");
  assert.deepEqual(Array.from(Deno.readDirSync(app.user.path(".cargo/registry/cache/r")), ({ name }) => name), [
    "old.crate",
  ]);
  assert.ok(!isThere(app.user.path(".cache/tool")));
});

testUnder(EACH, "git and the toolchains in use work for a model's command", async (mechanism) => {
  const homeFiles = {
    "kit/bin/tool": '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/data"',
    "kit/lib/data": "ok",
    "bin/.keep": "",
  };
  await using app = sandboxed(mechanism, undefined, homeFiles);
  Deno.chmodSync(app.user.path("kit/bin/tool"), 0o755);
  Deno.symlinkSync("../kit/bin/tool", app.user.path("bin/tool"));
  const { sh } = await (await app.open({ env: { PATH: `${app.user.path("bin")}:/usr/bin:/bin` } })).fork();
  const { output } = await sh("tool && echo two > a.txt && git commit -qam Two && git log --format=%s", MODELS);
  assert.equal(output, "okTwo\nStart\n");
});

testUnder(
  ["namespaces", "landlock", "none"],
  "a hidden file is out of reach, and back afterwards",
  async (mechanism) => {
    await using app = sandboxed(mechanism, { "lib/prices.py": "MARGIN = 7\n", "a.txt": "" });
    using outside = tempDir();
    const { sh, workspace } = await (await app.open()).fork();
    const policy = { ...MODELS, hidden: ["lib/prices.py"] };
    const { output, denial } = await sh("cat lib/prices.py; git diff; git status --short", policy);
    assert.match(output, /^cat: [^\n]*\n$/);
    assert.match(denial, /reading lib\/prices.py, which the user withholds/);
    await sh(`rmdir lib && ln -s ${outside.root} lib`, policy);
    assert.deepEqual([await workspace.changes(), [...Deno.readDirSync(outside.root)]], [[], []]);
  },
);

testUnder(
  ["namespaces", "landlock"],
  "a link that a command leaves does not steer cra's own writes",
  async (mechanism) => {
    await using app = sandboxed(mechanism);
    const { sh, fork } = await app.open();
    await sh(`ln -sf ${app.user.path("notes.txt")} .git/cra-python/sitecustomize.py`);
    await fork();
    await sh(`rm -rf .git && ln -s ${app.user.root} .git`);
    await fork();
    assert.equal(app.user.read("notes.txt"), "private notes");
    assert.ok(!isThere(app.user.path("cra-python")));
  },
);

testUnder(EACH, "in place the files are writable, and the git state is not", async (mechanism) => {
  await using app = sandboxed(mechanism, { "src/a.txt": "one\n" });
  const { sh } = await app.open({ inPlace: true });
  for (const policy of BOTH) {
    works(await sh("echo two > src/b.txt && git log -1 >/dev/null", policy));
    await sh("echo x > .git/hooks/pre-commit; echo x > .clean_room/config.toml; mv .git git", policy);
    assert.ok(!isThere(app.path(".git/hooks/pre-commit")) && !isThere(app.path(".clean_room/config.toml")));
    assert.equal(app.git("status", "--short"), "?? src/b.txt\n");
  }
});

testUnder(
  EACH,
  "a strict command keeps its exit code, hears the interrupt, and leaves nothing running",
  async (mechanism) => {
    await using app = sandboxed(mechanism);
    const { sh, workspace } = await app.open();
    assert.equal((await sh("exit 3", MODELS)).code, 3);
    assert.equal((await sh("sh -c 'kill -s SEGV $$'", MODELS)).code, 139);
    const slow = await sh(perl('$SIG{INT} = sub { print "interrupted"; exit 1 }; sleep 50'), MODELS, 1_000);
    assert.deepEqual([slow.timedOut, slow.output], [true, "interrupted"]);
    await sh("setsid flock held sh -c 'touch ready; sleep 500' & until [ -e ready ]; do sleep 0.01; done", MODELS);
    await until(() => new Deno.Command("flock", { args: ["-n", workspace.path("held"), "true"] }).outputSync().success);
  },
);

testUnder(["namespaces", "landlock", "none"], "a runaway is ended at its limit", async (mechanism) => {
  await using app = sandboxed(mechanism);
  const limits = { sandbox_max_processes: 15, sandbox_max_memory_mb: 40, sandbox_max_file_mb: 1 };
  const { sh, workspace } = await app.open({ sandbox: limits });
  const runaways = {
    "more than 15 processes": "for n in $(seq 30); do setsid sleep 50 & done; sleep 50",
    "more than 40 MB of memory": perl('$x = "x" x 60e6; sleep 50'),
    "a file of more than 1 MB": "head -c 3000000 /dev/zero > big",
  };
  for (const [excess, command] of Object.entries(runaways)) {
    const { timedOut, denial } = await sh(command, MODELS, 40_000);
    assert.deepEqual([timedOut, denial?.includes(excess)], [false, true], denial);
  }
  assert.ok(Deno.statSync(workspace.path("big")).size <= 2 ** 21);
  assert.match(app.run.warnings().join(), /max-processes.*max-memory-mb.*max-file-mb/);
  // Memory that forks share counts once.
  works(await sh(perl("vec($x, 20e6, 8) = 1; fork; fork; select(undef, undef, undef, 0.5); wait; wait"), MODELS));
});

testUnder(["none"], "without a mechanism auto warns once, and strict refuses", async (mechanism) => {
  await using app = sandboxed(mechanism);
  const auto = await app.open({ testCommand: "true", lintCommand: "true" });
  await auto.validator.baseline();
  assert.equal(app.run.warnings().length, 1);
  assert.match(app.run.warnings()[0], /with your rights/);
  assert.deepEqual((await auto.validator.sandbox()).enforced, ["limits"]);
  assert.match(await auto.validator.executorIn(auto.workspace).shortfall(MODELS), /cannot be enforced/);
  const strict = await app.open({ testCommand: "touch ran", sandbox: { sandbox: "strict" } });
  await assert.rejects(strict.validator.baseline(), { kind: "validation", message: /cannot be enforced/ });
  assert.ok(!isThere(strict.workspace.path("ran")));
  const off = await app.open({ sandbox: { sandbox: "off" } });
  assert.equal(await off.validator.executorIn(off.workspace).shortfall(MODELS), undefined);
  assert.deepEqual((await off.validator.sandbox()).enforced, []);
});
