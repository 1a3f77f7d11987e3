import { dirname, join } from "node:path";
import { DEFAULT_LIMITS } from "../../src/core/limits.ts";

const IDENTITY = {
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

/** A folder that is removed at the end of its `using` scope. */
export function tempDir(files = {}) {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cra-test-" }));
  const folder = {
    root,
    path: (path) => join(root, path),
    read: (path) => Deno.readTextFileSync(join(root, path)),
    remove: (path) => Deno.removeSync(join(root, path), { recursive: true }),
    write(entries) {
      for (const [path, content] of Object.entries(entries)) {
        Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
        Deno.writeFileSync(join(root, path), typeof content === "string" ? new TextEncoder().encode(content) : content);
      }
    },
    [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }),
  };
  folder.write(files);
  return folder;
}

/** A throwaway git repository holding `files`, committed unless `commit` is false. */
export function tempRepo(files = {}, { commit = true, initArgs = [] } = {}) {
  const folder = tempDir(files);
  const git = (...args) => {
    const { success, stdout, stderr } = new Deno.Command("git", { args, cwd: folder.root, env: IDENTITY }).outputSync();
    if (!success) throw new Error(`git ${args.join(" ")}: ${new TextDecoder().decode(stderr)}`);
    return new TextDecoder().decode(stdout);
  };
  const repo = {
    ...folder,
    git,
    commit(message, entries = {}) {
      folder.write(entries);
      git("add", "-A");
      git("commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", message);
    },
  };
  git("init", "-q", "-b", "main", ...initArgs);
  if (commit) repo.commit("Start");
  return repo;
}

/** A `RunContext` that keeps its events, and can be interrupted with `abort()`. */
export function testRun(repo, overrides = {}) {
  const events = [];
  const controller = new AbortController();
  return {
    repo: repo.root,
    taskId: crypto.randomUUID(),
    limits: DEFAULT_LIMITS,
    emit: (event) => events.push(event),
    signal: controller.signal,
    abort: () => controller.abort(),
    events,
    warnings: () => events.filter((event) => event.type === "warning").map((event) => event.message),
    ...overrides,
  };
}
