import { join } from "node:path";
import { createValidator } from "../../src/validation/validator.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { tempDir, tempRepo, testRun } from "../support/repo.ts";

const bytes = (content) => typeof content === "string" ? new TextEncoder().encode(content) : content;

export function change(path, before, after) {
  return { path, before: bytes(before), after: bytes(after) };
}

export function isThere(path) {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
}

/** A repository and a home for its workspaces, all closed and removed at the end of an `await using` scope. */
export function project(files, repoOptions) {
  const repo = tempRepo(files, repoOptions);
  const home = tempDir();
  const run = testRun(repo);
  const opened = [];
  const open = async (options = {}) => {
    const workspace = await openWorkspace(run, { home: home.root, ...options });
    opened.push(workspace);
    return Object.assign(workspace, {
      path: (path) => join(workspace.root, path),
      read: (path) => Deno.readTextFileSync(join(workspace.root, path)),
    });
  };
  return {
    ...repo,
    home,
    run,
    open,
    /** `extraEnv` is laid over this process's environment. */
    async validator(testCommand, { extraEnv = {}, ...options } = {}) {
      const env = { ...Deno.env.toObject(), PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1", ...extraEnv };
      return createValidator(run, await open(options), { testCommand, task: "Fix it.", env, ...options });
    },
    edit: (path, from, to) => change(path, repo.read(path), repo.read(path).replace(from, to)),
    checks: () => run.events.filter(({ type }) => type === "check.started"),
    async [Symbol.asyncDispose]() {
      for (const workspace of opened) await workspace.close();
      repo[Symbol.dispose]();
      home[Symbol.dispose]();
    },
  };
}

/** Runs `body` in a process of its own, with the workspace's entry points and a `run` for `repo` in scope. */
export function spawnScript(repo, body) {
  const source = (path) => JSON.stringify(new URL(`../../src/${path}`, import.meta.url).href);
  const script = `
    const { applyToCheckout } = await import(${source("workspace/apply.ts")});
    const { openWorkspace } = await import(${source("workspace/workspace.ts")});
    const { createValidator } = await import(${source("validation/validator.ts")});
    const run = { repo: ${JSON.stringify(repo.root)}, taskId: "t", emit() {}, signal: new AbortController().signal };
    const bytes = (text) => text === undefined ? text : new TextEncoder().encode(text);
    const change = (path, before, after) => ({ path, before: bytes(before), after: bytes(after) });
    const die = () => Deno.kill(Deno.pid, "SIGKILL");
    ${body}`;
  const cwd = new URL("../../", import.meta.url);
  return new Deno.Command(Deno.execPath(), { args: ["eval", script], cwd, stdin: "null" }).spawn();
}

export async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries > 1500) throw new Error(`Never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

export function isRunning(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid).trim()] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}
