// A project, a home folder with a key, and a way to run commands in its sandbox. All lie in the temporary folder.
import { createExecutor } from "../../src/exec/executor.ts";
import { removeScratch } from "../../src/exec/sandbox/scratch.ts";
import { createValidator } from "../../src/validation/validator.ts";
import { tempDir } from "../support/repo.ts";
import { project } from "../workspace/support.ts";

/** What to do without, so that only this mechanism is left. */
export const ONLY = {
  namespaces: "bubblewrap,landlock",
  bubblewrap: "namespaces,landlock",
  landlock: "namespaces,bubblewrap",
  none: "namespaces,bubblewrap,landlock,seatbelt",
};
export const KEY = "canary-private-key";
export const MODELS = { confined: true, isModels: true };

const enforced = {};
for (const [name, without] of Object.entries(ONLY)) {
  using folder = tempDir();
  const executor = createExecutor(folder.root, { PATH: Deno.env.get("PATH"), CRA_SANDBOX_WITHOUT: without });
  const confinement = await executor.confinement(MODELS);
  if (confinement.mechanism === name) enforced[name] = confinement.enforced;
}

/** `Deno.test` under each of these mechanisms that this system has, and that enforces what the test `needs`. */
export function testUnder(mechanisms, name, body, needs = []) {
  for (const mechanism of mechanisms) {
    const isThere = enforced[mechanism] && needs.every((one) => enforced[mechanism].includes(one));
    const title = `${name} (${mechanism}${isThere ? "" : ", skipped: this system lacks it"})`;
    Deno.test(title, { ignore: !isThere }, () => body(mechanism));
  }
}

export const HAS_LANDLOCK = "landlock" in enforced;
export const HAS_SANDBOX = Deno.build.os === "darwin" || Object.keys(enforced).length > 1;
export const EACH = ["namespaces", "bubblewrap", "landlock"];

export function sandboxed(mechanism, files = { "a.txt": "one\n" }, homeFiles = {}) {
  const app = project(files);
  const user = tempDir({ ".ssh/id_ed25519": KEY, ".netrc": KEY, "notes.txt": "private notes", ...homeFiles });
  // The tools of whoever runs the tests are in their real home, which is no business of these tests.
  const PATH = "/usr/local/bin:/usr/bin:/bin";
  const baseEnv = { PATH, HOME: user.root, CRA_SANDBOX_WITHOUT: ONLY[mechanism] ?? mechanism };
  const forks = [];
  async function open({ env, sandbox, ...options } = {}) {
    const workspace = await app.open(options);
    const all = { task: "Fix it.", env: { ...baseEnv, ...env }, sandbox, ...options };
    const validator = createValidator(app.run, workspace, all);
    const shellIn = (where) => async (command, policy = { confined: true }, timeout = 60_000) => {
      let output = "";
      const onOutput = (bytes) => output += new TextDecoder().decode(bytes);
      const options = { policy, timeout, signal: app.run.signal, onOutput };
      return { ...await validator.executorIn(where).run(command, options), output };
    };
    const fork = async () => {
      forks.push(await workspace.fork());
      return { workspace: forks.at(-1), sh: shellIn(forks.at(-1)) };
    };
    return { workspace, validator, sh: shellIn(workspace), fork };
  }
  return {
    ...app,
    user,
    open,
    async [Symbol.asyncDispose]() {
      for (const fork of forks) await fork.close();
      await app[Symbol.asyncDispose]();
      removeScratch(user.root);
    },
  };
}

/** Greets whoever connects, and counts them. */
export function listener(options = { hostname: "127.0.0.1", port: 0 }) {
  const server = Deno.listen(options);
  const state = { port: server.addr.port, visits: 0 };
  const serving = (async () => {
    for await (const connection of server) {
      state.visits++;
      connection.close();
    }
  })();
  return Object.assign(state, {
    async [Symbol.asyncDispose]() {
      server.close();
      await serving;
    },
  });
}

/** A command that runs this program with Perl, which git brings along and which starts at once. */
export const perl = (program) => `perl -MSocket -e '${program}'`;
export const connectTo = (port) =>
  perl(
    `socket(S, AF_INET, SOCK_STREAM, 0) and connect(S, pack_sockaddr_in(${port}, INADDR_LOOPBACK)) or die "127.0.0.1:${port}: $!\\n"`,
  );
export const connectToSocket = (path) =>
  perl(`socket(S, AF_UNIX, SOCK_STREAM, 0) and connect(S, pack_sockaddr_un("${path}")) or die "${path}: $!\\n"`);
export const OWN_LOOPBACK = perl(
  "socket(L, AF_INET, SOCK_STREAM, 0) and bind(L, pack_sockaddr_in(0, INADDR_LOOPBACK)) and listen(L, 1) and " +
    'socket(S, AF_INET, SOCK_STREAM, 0) and connect(S, getsockname(L)) or die "$!\\n"',
);
