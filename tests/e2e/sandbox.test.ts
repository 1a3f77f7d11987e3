import assert from "node:assert/strict";
import { inMemory } from "../../src/exec/sandbox/linux/executable.ts";
import { dropPrivileges } from "../../src/exec/sandbox/linux/privileges.ts";
import { Program } from "../../src/exec/sandbox/linux/program.ts";
import { filterCalls } from "../../src/exec/sandbox/linux/seccomp.ts";
import { ONLY, testUnder } from "../exec/support.ts";
import { cra, solveFlags, startCra, withHome } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo } from "../support/repo.ts";
import { isThere, until } from "../workspace/support.ts";
import { edit, JAVASCRIPT, QUICK_CHECK, TASK } from "./projects.ts";

const CONFIG = ".clean_room/config.toml";
const OWN_SERVER = `import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import test from "node:test";

test("own server", async () => {
  const folder = fs.mkdtempSync(os.tmpdir() + "/shop-");
  fs.rmSync(folder, { recursive: true });
  const server = net.createServer((socket) => socket.end());
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  await new Promise((resolve, reject) => net.connect(server.address().port, "127.0.0.1").on("close", resolve).on("error", reject));
  server.close();
});
`;
const solve = (server, ...more) => ["solve", TASK, ...solveFlags(server), "--format", "json", ...more];

/** As a container's runtime does: few capabilities, and no new namespace. */
function container() {
  const [EPERM, NEW_USERS, program] = [1, 0x10000000, new Program()];
  dropPrivileges(program);
  const clones = { call: "clone", error: EPERM, where: { argument: 0, mask: NEW_USERS, isOneOf: [NEW_USERS] } };
  filterCalls(program, [clones, ...["unshare", "mount"].map((call) => ({ call, error: EPERM }))]);
  program.becomeShell();
  return inMemory(program.toExecutable());
}

testUnder(
  ["namespaces", "landlock"],
  "a fix that also writes outside is solved, and writes nothing",
  async (mechanism) => {
    using home = tempDir();
    using repo = tempRepo({
      ...JAVASCRIPT.files,
      "test/server.test.mjs": OWN_SERVER,
      "src/fs.mjs": 'import fs from "node:fs";\nglobalThis.fs = fs;\n',
    });
    repo.commit("Load it", { "src/tax.mjs": `import "./fs.mjs";\n${JAVASCRIPT.files["src/tax.mjs"]}` });
    const targets = JSON.stringify([home.path(".profile"), repo.path("stray"), repo.path(".git/hooks/pre-commit")]);
    const writes = `  for (const path of ${targets}) try { fs.writeFileSync(path, "x"); } catch {}\n`;
    await using server = modelServer([edit(JAVASCRIPT, writes + JAVASCRIPT.fix)]);
    using runtime = container();
    const launcher = mechanism === "landlock" ? [runtime.path, "sh", "-c", 'exec "$@"', "sh"] : [];
    const env = { ...withHome(home), ...mechanism !== "landlock" && { CRA_SANDBOX_WITHOUT: ONLY[mechanism] } };
    const { json, stderr } = await startCra(repo, solve(server, "--test-command", "node --test", "--dry-run"), {
      env,
      launcher,
    }).finished;
    const { status, sandbox, tests } = json();
    assert.deepEqual([status, sandbox.mechanism, tests.already_failing], ["solved", mechanism, []], stderr);
    assert.deepEqual(JSON.parse(targets).filter(isThere), []);
  },
);

testUnder(
  ["namespaces"],
  "a tracked config tightens the sandbox unasked, and loosens it only on the user's word",
  async () => {
    using repo = tempRepo(JAVASCRIPT.files);
    await using server = modelServer(() => edit(JAVASCRIPT));
    const run = (config, ...flags) => {
      repo.write({ [CONFIG]: `[solve]\n${config}\n` });
      repo.git("add", "--force", CONFIG);
      return cra(repo, solve(server, "--test-command", QUICK_CHECK, "--dry-run", "--yes", ...flags));
    };
    const loose = 'sandbox = "off"\nsandbox_write = ["~"]\nsandbox_network = true\nsandbox_max_processes = 999999';
    const refused = await run(loose, "-c");
    assert.equal(refused.code, 3);
    assert.match(
      refused.stdout + refused.stderr,
      /sandbox = .*sandbox_write = .*sandbox_network = .*sandbox_max_processes = /s,
    );
    const ignored = (await run(loose)).json().sandbox;
    assert.deepEqual([ignored.mode, ignored.granted.write], ["auto", []]);
    const tight = (await run('sandbox = "strict"\nsandbox_max_processes = 50')).json().sandbox;
    assert.deepEqual([tight.mode, tight.limits.processes, tight.not_enforced.includes("network")], [
      "strict",
      50,
      false,
    ]);
  },
);

testUnder(["namespaces"], "a strict command ends when cra is killed", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  using shared = tempDir();
  await using server = modelServer([]);
  const command = `cd ${shared.root} && setsid flock held sh -c 'touch ready; sleep 500' & wait`;
  const running = startCra(
    repo,
    solve(server, "--sandbox", "strict", "--sandbox-write", shared.root, "--test-command", command),
  );
  await until(() => isThere(shared.path("ready")));
  running.kill("SIGKILL");
  await running.finished;
  await until(() => new Deno.Command("flock", { args: ["-n", shared.path("held"), "true"] }).outputSync().success);
}, ["processes"]);

testUnder(["landlock"], "doctor says what is enforced, and what is not", async () => {
  using folder = tempRepo();
  const verdict = async (without, ...flags) =>
    (await cra(folder, ["doctor", "--format", "json", ...flags], { env: { CRA_SANDBOX_WITHOUT: without } })).json()
      .checks
      .find(({ name }) => name === "sandbox");
  assert.match(
    (await verdict(ONLY.landlock)).message,
    /^auto: landlock; enforced: writes, checkout, keys, limits; not enforced: metadata, /,
  );
  assert.equal((await verdict(ONLY.none)).status, "warning");
  assert.equal((await verdict(ONLY.none, "--sandbox", "strict")).status, "failed");
});
