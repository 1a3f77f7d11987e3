import assert from "node:assert/strict";
import { editsFromReply } from "../../src/edits/from-blocks.ts";
import { editsFromDefinitions } from "../../src/edits/from-definitions.ts";
import { gateOn, madeUp } from "../secrets/support.ts";
import { assertRefused, block, edit, scopeOf, written } from "./support.ts";

const [ONE, TWO] = [1, 2].map((seed) => `ghp_${madeUp(36, seed)}`);
const CLIENT = `def connect():
    keys = [
        "${ONE}",
        "${TWO}",
    ]
    return Client("${ONE}", timeout=5)
`;

async function withGate(work, files = {}) {
  const all = { "client.py": CLIENT, ...files };
  using gate = await gateOn(all);
  return await work(scopeOf(gate.checkout.root, Object.keys(all), { gate }), gate);
}

const reply = (search, replace, files) =>
  withGate((scope) => editsFromReply(block("client.py", search, replace), scope), files);

Deno.test("an edit that quotes a redacted line keeps the real bytes", async () => {
  const slower = { "client.py": CLIENT.replace("timeout=5", "timeout=9") };
  const line = '    return Client("[redacted]", timeout=5)';
  assert.deepEqual(written(await reply(line, line.replace("5", "9"))), slower);
  assert.deepEqual(written(await reply('("[redacted]", timeout=5', '("[redacted]", timeout=9')), slower);
  const list = '        "[redacted]",\n        "[redacted]",\n    ]';
  assert.deepEqual(written(await reply(list, `${list}[:1]`)), { "client.py": CLIENT.replace("  ]", "  ][:1]") });
  const rewritten = await withGate((scope, gate) => {
    const code = gate.clean(slower["client.py"]);
    return editsFromDefinitions([{ path: "client.py", qualifiedName: "connect", startLine: 1, code }], scope);
  });
  assert.deepEqual(written(rewritten), slower);
});

Deno.test("the mark is never written, and a secret never moves", async () => {
  const line = '    return Client("[redacted]", timeout=5)';
  const mark = /would write \[redacted\] into/;
  assertRefused(await reply(line, '    print("[redacted]")'), mark);
  assertRefused(await reply(line, `    log("[redacted]")\n${line}`), mark);
  assertRefused(await reply(line, '    return Other("[redacted]")', { "log.py": 'MASK = "[redacted]"\n' }), mark);
  assertRefused(await edit({ "a.py": "" }, block("b.py", "", 'KEY = "[redacted]"')), mark);
});

Deno.test("a project or a task that uses the word itself may go on using it", async () => {
  const masking = block("log.py", "return text", 'return "[redacted]"');
  const files = { "log.py": "def mask(text):\n    return text\n" };
  for (
    const outcome of [
      await edit(files, masking, { task: "Log [redacted] in the place of a password." }),
      await edit({ ...files, "expected.txt": "[redacted]\n" }, masking),
      await edit({ "log.py": `# Gives [redacted].\n${files["log.py"]}` }, masking, { shownPaths: [] }),
    ]
  ) assert.match(written(outcome)["log.py"], /return "\[redacted\]"/);
  assert.equal((await edit({ "a.txt": "[redacted]\n" }, "RENAME a.txt -> b.txt", { shownPaths: [] })).kind, "changes");
});

Deno.test("an ignored file, its rules and a file that is not checked out are refused unquoted", async () => {
  const files = { ".craignore": "pricing.py\nclosed/\n", "pricing.py": "MARGIN = 37\n", "a.py": "" };
  const replies = [
    block("pricing.py", "MARGIN = 36", "MARGIN = 1"),
    block("shop/pricing.py", "MARGIN = 37", "MARGIN = 1"),
    block("closed/new.py", "", "x = 1"),
    "RENAME pricing.py -> open.py",
    "DELETE pricing.py",
    "DELETE .craignore",
    "RENAME a.py -> .CRAIGNORE",
    block("lib/far.py", "", "x = 1"),
  ];
  for (const text of replies) {
    const outcome = await edit(files, text, { absentPaths: ["lib/far.py"] });
    assertRefused(outcome, /never (shown or )?edited|not checked out/);
    assert.doesNotMatch(outcome.feedback, /MARGIN/);
  }
});

Deno.test("a line that the model has written is its to see, though an ignored file holds it too", async () => {
  const line = "import collections.abc as kinds";
  await withGate(async (scope, gate) => {
    assert.equal(gate.clean(line), "[redacted]");
    written(await editsFromReply(block("client.py", "def connect():", `${line}\ndef connect():`), scope));
    assert.equal(gate.clean(line), line);
  }, { ".craignore": "closed.py\n", "closed.py": `${line}\n` });
});
