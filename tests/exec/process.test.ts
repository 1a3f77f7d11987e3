import assert from "node:assert/strict";
import { isRunning, isThere, project, until } from "../workspace/support.ts";

async function firstRun(command, options = {}, files = {}) {
  await using app = project({ "a.py": "", ...files });
  return { ...await (await app.validator(command, options)).baseline(), events: app.run.events };
}

Deno.test("tests run as in CI: no terminal, and nothing to read", async () => {
  const { failing } = await firstRun('while [ -z "$CI" ]; do :; done; ! read -r line && [ ! -t 1 ]');
  assert.deepEqual(failing, []);
});

Deno.test("background children end with the command, which keeps its own status", async () => {
  const leaveGroup = Deno.build.os === "linux" ? "setsid" : "";
  const { failing, output } = await firstRun(`sleep 500 & echo $!; ${leaveGroup} sleep 500 & echo $!; sleep 0.1`);
  assert.deepEqual([failing, output.split("\n").length], [[], 2]);
  await until(() => !output.split("\n").some(isRunning));
});

Deno.test("a command that ignores signals is killed at its limit, and reported as a timeout", async () => {
  const { timedOut, output, failure } = await firstRun("trap '' INT TERM; sleep 500 & echo $!; wait", {
    timeoutSeconds: 1.5,
  });
  assert.ok(timedOut);
  assert.match(failure, /Stopped after 1.5 s/);
  await until(() => !isRunning(output));
});

Deno.test("an edit that hangs is a timeout, and one that ends a hang is a fix", async () => {
  for (const [from, to, expected] of [["0", "500", "timeout"], ["500", "0", "solved"]]) {
    await using app = project({ "delay": from });
    const validator = await app.validator("sleep $(cat delay)", { timeoutSeconds: 2 });
    const { cause, status } = await validator.validate([app.edit("delay", from, to)]);
    assert.equal(cause ?? status, expected);
  }
});

Deno.test("an interrupt ends the tests and the run", async () => {
  await using app = project({ "a.py": "" });
  const note = app.home.path("pid");
  const running = (await app.validator(`sleep 500 & echo $! > ${note}.new; mv ${note}.new ${note}; wait`)).baseline();
  await until(() => isThere(note));
  app.run.abort();
  await assert.rejects(running, { kind: "interrupted" });
  await until(() => !isRunning(app.home.read("pid")));
});

Deno.test("a flood of output is cut down to the failure in its middle", async () => {
  const flood = "seq -f 'row %g had no error' 100000; head -c 5000000 /dev/zero | tr '\\0' . >&2; echo";
  const { failure, output } = await firstRun(`${flood}; echo 'AssertionError: 3 != 2'; ${flood}; exit 1`);
  for (const text of [failure, output]) assert.match(text, /AssertionError: 3 != 2[^]*cut/);
  assert.ok(failure.length < 2_000 && output.length < 20_000);
});

Deno.test("control codes and invalid bytes become plain text", async () => {
  const { output } = await firstRun(
    String.raw`printf '5%%\r60%%\r100%%\n\033[31mFAIL t1\033[0m\r\n\033[2J\033]0;title\007a\377\010b\n'; exit 1`,
  );
  assert.equal(output, "100%\nFAIL t1\nab");
});

Deno.test("keys are kept from the tests, and secrets from their output", async () => {
  const files = {
    ".gitignore": ".env\n",
    ".env": "MODE=development\nDB=canary-in-dotenv\n",
    "deploy/.env.prod": 'export PASS="canary in prod"\n',
    "id.pem": "-----BEGIN KEY-----\ncanaryInThePem00\ncanaryPaddedEnd==\n-----END KEY-----\n",
    "leak.txt": "canary-api-key canary-in-dotenv development\n",
  };
  const extraEnv = { CRA_API_KEY: "canary-api-key", OPENAI_API_KEY: "canary-2", DB_PASSWORD: "canary-password" };
  const command = 'echo "[$CRA_API_KEY$OPENAI_API_KEY] [$DB_PASSWORD]"; cat deploy/.env.prod id.pem leak.txt; exit 1';
  const result = await firstRun(command, { extraEnv }, files);
  assert.doesNotMatch(JSON.stringify(result), /canary/);
  assert.match(result.output, /^\[\] \[\[redacted\]\][^]*development$/);
});

Deno.test("the password inside a URL is kept from the output on its own too", async () => {
  const extraEnv = { DATABASE_URL: "postgres://app:canary-one@db/app", OTHER_URL: "postgres://postgres:postgres@db" };
  const files = { ".env.prod": "CACHE=redis://:canary-two@cache\n" };
  const { output } = await firstRun("echo canary-one canary-two postgres; exit 1", { extraEnv }, files);
  assert.equal(output, "[redacted] [redacted] postgres");
});
