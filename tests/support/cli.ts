// Drives the real command line in a process of its own, through pipes or a pseudo-terminal.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(new URL("../../main.ts", import.meta.url));
/** CRA_TEST_PROGRAM names a built or installed `cra` to test in the place of the sources. */
const BUILT = Deno.env.get("CRA_TEST_PROGRAM");
export const CRA = BUILT ? [resolve(BUILT)] : [Deno.execPath(), "run", "-A", "--quiet", MAIN];

// Keeps workspaces and confirmations out of the cache of whoever runs the tests.
const CACHE = Deno.makeTempDirSync({ prefix: "cra-test-cache-" });
addEventListener("unload", () => Deno.removeSync(CACHE, { recursive: true }));

/** For a test that gives `cra` another home folder, which would otherwise fetch every library again. */
export function withHome(home) {
  const { stdout } = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
  return { HOME: home.root, DENO_DIR: JSON.parse(new TextDecoder().decode(stdout)).denoDir };
}

/** No test looks for model servers but its own. */
export const ENVIRONMENT = {
  CRA_CACHE_DIR: CACHE,
  CRA_MODEL_SERVERS: "none",
  CRA_DEBUG: "",
  NO_COLOR: "",
  TERM: "xterm",
  DENO_NO_UPDATE_CHECK: "1",
};

/**
 * Relays its standard streams to a command in a 100×30 terminal, which it hangs up when its own input ends.
 * The input `ESC [8;ROWS;COLUMNSt` resizes the terminal.
 */
const RELAY = `
import fcntl, os, pty, re, select, struct, sys, termios
pid, master = pty.fork()
if pid == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 30, 100, 0, 0))
    os.execvp(sys.argv[1], sys.argv[1:])
while True:
    source = select.select([master, 0], [], [])[0][0]
    try:
        data = os.read(source, 65536)
    except OSError:
        data = b""
    if not data:
        break
    size = source == 0 and re.search(rb"\\x1b\\[8;(\\d+);(\\d+)t", data)
    if size:
        fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("HHHH", int(size[1]), int(size[2]), 0, 0))
        data = data.replace(size[0], b"")
    os.write(1 if source == master else master, data)
if source == master:
    status = os.waitpid(pid, 0)[1]
    print("echo:", "on" if termios.tcgetattr(master)[3] & termios.ECHO else "off", file=sys.stderr)
else:
    os.close(master)
    status = os.waitpid(pid, 0)[1]
sys.exit(os.WEXITSTATUS(status) if os.WIFEXITED(status) else 255)
`;

/** Runs `cra` in a folder to its end. Standard input is `input`, or /dev/null. */
export async function cra(folder, args, { input, env } = {}) {
  const process = start(folder, [...CRA, ...args], { env, stdin: input === undefined ? "null" : "piped" });
  if (input !== undefined) {
    await process.type(input);
    await process.closeInput();
  }
  return await process.finished;
}

/** Runs a shell line in which `cra` is a command. */
export function shell(folder, line) {
  const quoted = CRA.map((word) => `'${word}'`).join(" ");
  return start(folder, ["bash", "-c", `set -o pipefail; cra() { ${quoted} "$@"; }; ${line}`], { stdin: "null" })
    .finished;
}

/** Starts `cra` with a standard input that stays open. */
export function startCra(folder, args, { env, launcher = [] } = {}) {
  return start(folder, [...launcher, ...CRA, ...args], { env, stdin: "piped" });
}

/** Starts `cra` in a pseudo-terminal. All that it shows comes back as `stdout`; `closeInput` hangs up. */
export function craInTerminal(folder, args, options) {
  return inTerminal(folder, [...CRA, ...args], options);
}

export function inTerminal(folder, command, { env } = {}) {
  return start(folder, ["python3", "-c", RELAY, ...command], { env, stdin: "piped" });
}

/** Runs any program to its end. */
export function runProgram(folder, command, { env } = {}) {
  return start(folder, command, { env, stdin: "null" }).finished;
}

function start(folder, [program, ...args], { env, stdin }) {
  const child = new Deno.Command(program, {
    args,
    cwd: folder.root,
    env: { ...ENVIRONMENT, ...env },
    stdin,
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const writer = stdin === "piped" ? child.stdin.getWriter() : undefined;
  const closeInput = () => writer?.close().catch(() => {});
  const output = { stdout: "", stderr: "" };
  const collect = async (name) => {
    for await (const text of child[name].pipeThrough(new TextDecoderStream())) output[name] += text;
  };
  let ended = false;
  let answered = 0;
  const finished = Promise.all([child.status, collect("stdout"), collect("stderr")]).then(async ([{ code }]) => {
    ended = true;
    await closeInput();
    return {
      code,
      ...output,
      json: () => JSON.parse(output.stdout),
      jsonLines: () => output.stdout.trimEnd().split("\n").map((line) => JSON.parse(line)),
    };
  });
  const type = (keys) => writer.write(typeof keys === "string" ? new TextEncoder().encode(keys) : keys);
  const until = async (condition) => {
    const deadline = Date.now() + 120_000;
    while (!condition()) {
      if (ended || Date.now() > deadline) {
        if (!ended) child.kill();
        throw new Error(`Waited in vain for ${condition}, after:\n${output.stdout}${output.stderr}`);
      }
      await new Promise((done) => setTimeout(done, 10));
    }
  };
  return {
    finished,
    type,
    closeInput,
    output: () => output.stdout,
    until,
    waitFor: (pattern) => until(() => pattern.test(output.stdout + output.stderr)),
    kill: (signal) => child.kill(signal),
    /** Waits for a question that was not yet answered, and presses keys. */
    async answer(question, keys) {
      await until(() => output.stdout.includes(question, answered));
      answered = output.stdout.length;
      await type(keys);
    },
  };
}

export const BUDGET = ["--context-window", "8k", "--reserved-tokens", "1k"];

/** Every flag that `solve` requires, but the tests. */
export function solveFlags(server, { attempts = 1, format = "search-replace" } = {}) {
  return [
    ...["--prepare", "--model", server.model, "--base-url", server.url, ...BUDGET, "--edit-format", format],
    ...["--max-attempts", String(attempts), "--max-refinement-loops", "0"],
  ];
}

export function searchReplace(path, search, replacement) {
  return `${path}\n<<<<<<< SEARCH\n${search}\n=======\n${replacement}\n>>>>>>> REPLACE\n`;
}

const mcpLine = (id, method, params) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;

/** Lines for the standard input of `cra mcp`, with the ids 1 and 2. */
export const MCP_OPENING = mcpLine(1, "initialize", {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "test", version: "1" },
});
export const mcpCall = (name, given) => mcpLine(2, "tools/call", { name, arguments: given });
