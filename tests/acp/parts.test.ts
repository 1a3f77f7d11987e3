import assert from "node:assert/strict";
import { showPatch } from "../../src/acp/diffs.ts";
import { markdown } from "../../src/acp/markdown.ts";
import { McpServers } from "../../src/acp/mcp/servers.ts";
import { readMessage } from "../../src/acp/message.ts";
import { Narrator } from "../../src/acp/narrator.ts";
import { Questions } from "../../src/acp/questions.ts";
import { Editor } from "../../src/acp/editor.ts";
import { bold } from "../../src/present/text.ts";
import { formatPatch } from "../../src/workspace/patch.ts";
import { tempDir } from "../support/repo.ts";
import { isRunning } from "../workspace/support.ts";
import { mcpServer, pick, text } from "./support.ts";

const bytes = (text) => text === undefined ? undefined : new TextEncoder().encode(text);

/** One turn, with a client that keeps what it is sent. */
function turnWith(permit) {
  const [updates, requests] = [[], []];
  const client = {
    notify: (_, { update }) => Promise.resolve(updates.push(update)),
    request: (_, params) => Promise.resolve((requests.push(params), permit(params))),
  };
  const editor = new Editor("s", { client, capabilities: {} });
  const narrator = new Narrator(editor, "/repo");
  return {
    updates,
    requests,
    narrator,
    askUser: new Questions(editor, narrator, "/repo", new AbortController()).askUser(false),
  };
}

Deno.test("a patch becomes whole texts, whatever the files' names, endings and fates", () => {
  const texts = {
    'a "b" é.py': ["\ufeffone\r\ntwo\r\n", "\ufeffone\r\n2\r\n"],
    "b/no end.txt": ["-- a\ndiff --git a/x b/x", "-- b\ndiff --git a/x b/x\n"],
    "new.py": [undefined, "x = 1\n"],
    "new empty.py": [undefined, ""],
    "gone.py": ["y = 1\n", undefined],
  };
  const entries = Object.entries(texts);
  using folder = tempDir({
    ...Object.fromEntries(entries.map(([path, [old = ""]]) => [path, old])),
    "old.py": "z\n",
    "stale.py": "now\n",
  });
  const change = (path, before, after, rest) => ({ path, before: bytes(before), after: bytes(after), ...rest });
  const { content } = showPatch(
    folder.root,
    formatPatch(folder.root, [
      ...entries.map(([path, sides]) => change(path, ...sides)),
      change("old.py", "z\n", undefined),
      change("moved.py", undefined, "z\n", { renamedFrom: "old.py" }),
      change("stale.py", "then\n", "later\n"),
      change("blob.bin", undefined, "\0"),
    ]),
  );
  const diff = (path, oldText = null, newText = "") => ({ type: "diff", path: folder.path(path), oldText, newText });
  assert.deepEqual(content.slice(0, -2), [
    ...entries.map(([path, sides]) => diff(path, ...sides)),
    diff("old.py", "z\n"),
    diff("moved.py", null, "z\n"),
  ]);
  assert.match(content.at(-2).content.text, /^```diff\n.*-then\n\+later/s);
  assert.match(content.at(-1).content.text, /blob\.bin.*binary/s);
});

Deno.test("a link names its file and lines however the editor spells it, and keeps its place in the words", () => {
  const link = (uri) => ({ type: "resource_link", name: "x", uri });
  const fileOf = (uri) =>
    readMessage([link(uri)], "/repo", "/repo/sub").files.map(({ path, span }) => `${path} ${span}`)[0];
  const spellings = {
    "file:///repo/a%20b.py#L3:9": "/repo/a b.py 3,9",
    "file:///repo/a b.py#L3-L9": "/repo/a b.py 3,9",
    "file://localhost/repo/a.py#L9-3": "/repo/a.py 3,9",
    "file:///repo/C#/a.cs#L4": "/repo/C#/a.cs 4,4",
    "file:///repo/100%.py": "/repo/100%.py undefined",
    "file://a.py": "/repo/sub/a.py undefined",
    "/repo/a.py": "/repo/a.py undefined",
    "a.py": "/repo/sub/a.py undefined",
    "untitled:1": undefined,
  };
  assert.deepEqual(Object.keys(spellings).map(fileOf), Object.values(spellings));
  const message = readMessage([text(" /solve Mend"), link("file:///repo/a.py"), text(", please")], "/repo", "/repo");
  assert.deepEqual([message.command, message.text], ["solve", "Mend a.py, please"]);
});

Deno.test("names from the code stay text in Markdown", () => {
  assert.equal(
    markdown([[bold("Next: "), "see `a*b` and __init__.py"], "  test_x[<b>](y)", "  a\x1b"]),
    "**Next:** see `a*b` and \\_\\_init\\_\\_.py\n\n- test_x[\\<b>\\](y)\n- a\\x1b",
  );
});

Deno.test("a quorum's subtasks take the place of the change in the plan", () => {
  const { narrator, updates } = turnWith();
  const subtasks = ["Add a rate", "Use it"].map((description) => ({ description, files: [] }));
  narrator.hear({ type: "solve.started", test_command: null });
  narrator.hear({ type: "plan.proposed", round: 1, subtasks: [{ description: "A first idea", files: [] }] });
  narrator.hear({ type: "plan.proposed", round: 2, subtasks });
  narrator.hear({ type: "subtask.started", number: 2, total: 2, ...subtasks[1] });
  assert.deepEqual(updates.at(-1).entries.map(({ status, content }) => `${status}: ${content}`), [
    "completed: Add a rate",
    "in_progress: Use it",
    "pending: Hand over the patch",
  ]);
});

Deno.test("a download needs permission, and an editor that allows everything is offered each file once", async () => {
  const download = { description: "a model", bytes: 2e9 };
  assert.equal(await turnWith(pick("reject")).askUser.download(download), false);
  const { askUser, requests } = turnWith(({ options }) => pick(options[0].optionId)());
  assert.equal(await askUser.download(download), true);
  assert.equal(requests[0].toolCall.title, "Download a model (2.0 GB)");
  const escalation = { message: "Stuck.", missing: [], tried: [], candidates: ["a.py"], questions: ["Where?"] };
  assert.deepEqual(await askUser.escalate(escalation), { action: "files", files: ["a.py"] });
  assert.deepEqual(await askUser.escalate(escalation), { action: "continue" });
});

Deno.test("an MCP server that never answers is a warning, and is killed in the end", async () => {
  using folder = tempDir();
  const remote = { type: "http", name: "remote", url: "http://example.invalid", headers: [] };
  const servers = new McpServers([mcpServer("slow", "hangs"), remote], folder.root, 10);
  const warnings = [];
  assert.deepEqual(await servers.tools({}, (message) => warnings.push(message), new AbortController().signal), []);
  assert.match(warnings.join("\n"), /remote is not used.*slow has not answered yet/s);
  while (![...Deno.readDirSync(folder.root)].length) await new Promise((done) => setTimeout(done, 10));
  await servers.close();
  assert.ok(!isRunning(folder.read("slow.pid")));
});
