import assert from "node:assert/strict";
import { highlight } from "../../src/present/highlight.ts";
import { markdownBlocks } from "../../src/present/markdown.ts";
import { render } from "../../src/present/text.ts";
import { AnswerFlow } from "../../tui/run/answer.tsx";
import { ANSWER } from "./samples.ts";
import { stage } from "./support.ts";

const plain = (source, options) =>
  markdownBlocks(source, { colour: true, ...options }).map(({ lead, text }) => render([lead, text], false)).join("\n");

/** The screen after `pieces` have streamed in and the answer has ended. */
async function streamed(pieces, answer, citations = []) {
  await using ui = stage();
  const flow = new AnswerFlow(ui.display, false);
  for (const piece of pieces) {
    flow.hear(typeof piece === "string" ? { type: "answer.delta", part: 0, text: piece } : piece);
  }
  const early = await ui.screen();
  await flow.end({ answer, citations });
  return { early, last: await ui.screen(), written: ui.written() };
}

Deno.test("an answer ends up the same however it is cut into pieces, and its start shows before its end", async () => {
  const { last: whole } = await streamed([], ANSWER);
  for (const size of [1, 7, 90]) {
    const { early, last } = await streamed(ANSWER.match(new RegExp(`[^]{1,${size}}`, "g")), ANSWER);
    assert.equal(last, whole);
    assert.match(early, /The total[^]*add_tax/);
  }
});

Deno.test("a reply that starts over leaves nothing of its beginning, and words before a call stay", async () => {
  const delta = (part, text) => ({ type: "answer.delta", part, text });
  const called = { type: "model.completed", purpose: "ask", tool_calls: [{}] };
  const { last } = await streamed([delta(0, "Let me look."), called, delta(1, "It ad"), delta(2, "Tax.")], "Tax.");
  assert.deepEqual(last.trim().split(/\n+ */), ["Let me look.", "Tax."]);
});

Deno.test("no control code in an answer reaches the terminal", async () => {
  const codes = "\x1b[2J\x1b]0;title\x07\x9b1m&#27;[2J";
  const answer =
    `# ${codes}\n\n\`${codes}\` [a](${codes})\n\n\`\`\`js\n"${codes}"\n\`\`\`\n\n| ${codes} |\n|-|\n| ${codes} |`;
  const { last, written } = await streamed([answer], answer);
  for (const code of ["\x1b[2J", "\x1b]0", "\x07", "\x9b"]) assert.ok(!written.includes(code));
  assert.match(last, /\\x1b\[2J/);
});

Deno.test("what only looks like markup keeps its characters", () => {
  const text = "__init__.py calls a*b*c with Vec<T> and snake_case_name, as 1 < 2 && x";
  assert.equal(plain(text), text);
  assert.equal(plain("**a** *b* `c` \\*d &amp; <https://e.org>"), "a b c *d & https://e.org");
  assert.equal(plain("# A\n\n- [x] `b`", { colour: false }), "# A\n\n• [x] `b`");
});

Deno.test("an unverified citation is marked, and one that only starts the same is not", () => {
  const marked = plain("`a.py:9`, a.py:9-12, a.py:90, lib/a.py:9 and **a.py:9**.", { unverified: ["a.py:9"] });
  assert.equal(marked, "a.py:9 (unverified), a.py:9-12, a.py:90, lib/a.py:9 and a.py:9 (unverified).");
});

Deno.test("code is highlighted line by line and loses no character, and an unknown language stays plain", () => {
  const code = 'def f(a):\n    """One <b>\n    & two\'s"""\n    return f"{a}&amp;"';
  const lines = highlight(code, "py");
  assert.equal(lines.map((line) => render(line, false)).join("\n"), code);
  assert.deepEqual([lines[0][0].style, lines[2][0].style], ["magenta", "green"]);
  assert.deepEqual(highlight(code, "constructor"), code.split("\n"));
});
