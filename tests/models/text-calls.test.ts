import assert from "node:assert/strict";
import { ReplyReader } from "../../src/models/reply-reader.ts";
import { BASH, hermes, READ, TOOLS, withoutIds } from "./toolbox.ts";

/** Reads a reply whole and a character at a time, which must come to the same. */
function read(text, { end = "complete", ...request } = {}) {
  const [whole, streamed] = [[text], [...text]].map((pieces) => {
    let shown = "";
    const reader = new ReplyReader(
      { messages: [], maxTokens: 10_000, tools: TOOLS, ...request },
      (type, piece) => shown += type === "model.delta" ? piece : "",
    );
    for (const text of pieces) reader.read({ text });
    reader.read({ end });
    const { toolCalls, isCallCut = false, ...parted } = reader.settled();
    return { text: parted.text, calls: withoutIds(toolCalls), isCallCut, shown };
  });
  assert.deepEqual([streamed.calls, streamed.text.trim()], [whole.calls, whole.text.trim()], text);
  return streamed;
}

const json = JSON.stringify;
const [readJson, bashJson] = [json(READ.arguments), json(BASH.arguments)];
const qwen = ({ name, arguments: given }) =>
  `<tool_call>\n<function=${name}>\n${
    Object.entries(given).map(([key, value]) => `<parameter=${key}>\n${value}\n</parameter>\n`).join("")
  }</function>\n</tool_call>`;
const glm = ({ name, arguments: given }, gap = "") =>
  `<tool_call>${name}${gap}${
    Object.entries(given).map(([key, value]) => `<arg_key>${key}</arg_key>${gap}<arg_value>${value}</arg_value>${gap}`)
      .join("")
  }</tool_call>`;
const invoke = ({ name, arguments: given }, space = "") =>
  `<${space}invoke name="${name}">\n${
    Object.entries(given).map(([key, value]) =>
      `<${space}parameter name="${key}"${space && ' string="true"'}>${value}</${space}parameter>\n`
    ).join("")
  }</${space}invoke>\n`;
const write = (content) => ({ name: "Write", arguments: { file_path: "a.md", content } });

const MARKED = {
  Hermes: `${hermes(READ)}\n${hermes(BASH)}`,
  "Hermes, unclosed": `<tool_call>${json(READ)}\n<tool_call>\n${json(BASH)}`,
  "Hermes, two in one": `<tool_call>\n${json(READ)}\n${json(BASH)}\n</tool_call>`,
  "Hermes, fenced inside": `<tool_call>\n\`\`\`json\n${json(READ)}\n\`\`\`\n</tool_call>${hermes(BASH)}`,
  "Qwen3-Coder": `${qwen(READ)}\n${qwen(BASH)}`,
  "Qwen3-Coder, with no opening tag": `${qwen(READ)}\n${qwen(BASH)}`.replaceAll("<tool_call>\n", ""),
  "Qwen3-Coder, with values unclosed": `${qwen(READ)}\n${qwen(BASH)}`.replaceAll("</parameter>\n", ""),
  Seed: `${qwen(READ)}\n${qwen(BASH)}`.replaceAll("tool_call", "seed:tool_call")
    .replace(/(<parameter=\w+>)\n(.*)\n/g, "$1$2"),
  "GLM 4.6": `${glm(READ, "\n")}\n${glm(BASH, "\n")}`,
  "GLM 4.7": glm(READ) + glm(BASH),
  "Mistral, old": `[TOOL_CALLS][${json({ ...READ, id: "abcdefgh1" })}, ${json(BASH)}]`,
  "Mistral, new": `[TOOL_CALLS]Read[ARGS]${readJson}[TOOL_CALLS]Bash[CALL_ID]abcdefgh1[ARGS]${bashJson}`,
  "Mistral, as vLLM leaves it": `[TOOL_CALLS]Read${readJson}[TOOL_CALLS]Bash${bashJson}`,
  Llama:
    `<|python_tag|>{"name": "Read", "parameters": ${readJson}}; {"name": "Bash", "parameters": ${bashJson}}<|eom_id|>`,
  "Llama, with tags": `<function=Read>${readJson}</function>\n<function=Bash>${bashJson}</function>`,
  LFM: `<|tool_call_start|>[Read(file_path='a.py', limit=3), Bash(command="echo \\"hi\\"")]<|tool_call_end|>`,
  "Gemma 3": '```tool_code\nprint(default_api.Read("a.py", limit=3))\nBash(command="""echo "hi\\"""")\n```',
  "Gemma 4": '<|tool_call>call:Read{file_path:<|"|>a.py<|"|>,limit:3}<tool_call|>' +
    '<|tool_call>call:Bash{command:<|"|>echo "hi"<|"|>}<tool_call|>',
  "DeepSeek R1": "<｜tool▁calls▁begin｜>" +
    [READ, BASH].map(({ name, arguments: given }) =>
      `<｜tool▁call▁begin｜>function<｜tool▁sep｜>${name}\n\`\`\`json\n${json(given)}\n\`\`\`<｜tool▁call▁end｜>`
    ).join("\n") + "<｜tool▁calls▁end｜>",
  "DeepSeek V3.1": `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>Read<｜tool▁sep｜>${readJson}<｜tool▁call▁end｜>` +
    `<｜tool▁call▁begin｜>Bash<｜tool▁sep｜>${bashJson}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  "DeepSeek V4": `<｜DSML｜tool_calls>\n${invoke(READ, "｜DSML｜")}${invoke(BASH, "｜DSML｜")}</｜DSML｜tool_calls>`,
  Kimi: "<|tool_calls_section_begin|>" +
    [READ, BASH].map(({ name, arguments: given }, at) =>
      `<|tool_call_begin|>functions.${name}:${at}<|tool_call_argument_begin|>${json(given)}<|tool_call_end|>`
    ).join("") + "<|tool_calls_section_end|>",
  Granite: `<|tool_call|>${json([READ, BASH])}`,
  Nemotron: `<TOOLCALL>${json([READ, BASH])}</TOOLCALL>`,
  Command: `<|START_ACTION|>${
    json([READ, BASH].map((call) => ({ tool_call_id: "0", tool_name: call.name, parameters: call.arguments })))
  }<|END_ACTION|>`,
  MiniMax: `<minimax:tool_call>\n${invoke(READ)}${invoke(BASH)}</minimax:tool_call>`,
  invoke: `<function_calls>\n${invoke(READ)}${invoke(BASH)}</function_calls>`,
};

Deno.test("every family's calls are read, and their markup is never shown", () => {
  for (const [family, written] of Object.entries(MARKED)) {
    for (const words of ["", "Let me look."]) {
      const { text, calls, shown } = read(`${words}\n${written}`);
      assert.deepEqual({ family, text, calls, shown }, { family, text: words, calls: [READ, BASH], shown: words });
    }
  }
});

Deno.test("gpt-oss's call is read from its channel, and ends its reasoning", () => {
  const thought = "<|channel|>analysis<|message|>I need the file.<|end|><|start|>assistant";
  for (
    const written of [
      `${thought}<|channel|>commentary to=functions.Read <|constrain|>json<|message|>${readJson}<|call|>`,
      `${thought} to=functions.Read<|channel|>commentary json<|message|>${readJson}`,
      `<|channel|>commentary to=functions.Read <|constrain|>json<|message|>${readJson}`,
      `analysisI need the file.assistantcommentary to=functions.Read json${readJson}`,
    ]
  ) {
    const { text, calls } = read(written, { isOpened: written.startsWith("analysis") });
    assert.deepEqual([text, calls], ["", [READ]], written);
  }
});

Deno.test("a reply that is nothing but a call needs no mark", () => {
  for (
    const written of [
      json(READ),
      json([READ], null, 2),
      `\`\`\`json\n${json(READ, null, 2)}\n\`\`\`\n`,
      `\`\`\`xml\n${hermes(READ)}\n\`\`\``,
      `{"type": "function", "name": "Read", "parameters": ${readJson}}`,
      json({ tool_calls: [{ type: "function", function: { name: "Read", arguments: readJson } }] }),
      '[Read(file_path="a.py", limit=3)]',
      `Read${readJson}`,
      `<think>Which file?</think>\n${json(READ)}`,
    ]
  ) assert.deepEqual(read(written), { text: "", calls: [READ], isCallCut: false, shown: "" }, written);
});

Deno.test("data and talk are no calls, and keep every byte", () => {
  for (
    const written of [
      '{"name": "shop", "version": "1.0"}',
      json(TOOLS[0]),
      'print("done")',
      "[see the docs](a.md) for a[0] < 3",
      `A call looks like this:\n\`\`\`\n${hermes(BASH)}\n\`\`\`\nShall I?`,
      `The config holds:\n\`\`\`json\n${json(BASH)}\n\`\`\``,
      `1. Write:\n   ~~~\n${qwen(BASH)}\n   ~~~`,
      `Models write \`<tool_call>${json(BASH)}</tool_call>\` to call.`,
      `Models write <tool_call>${json(BASH)}</tool_call> to call a tool.`,
      `It says:\n> <tool_call>${json(BASH)}</tool_call>`,
      "The parser now takes the <tool_call> tag, and [TOOL_CALLS] too.",
      'I ran it.\nBash(command="ls")',
    ]
  ) assert.deepEqual(read(written), { text: written, calls: [], isCallCut: false, shown: written });
});

Deno.test("a call after a quoted one, or after a block of code, is read", () => {
  for (const words of ["I will use `<tool_call>` now.", `Not this:\n\`\`\`\n${hermes(BASH)}\n\`\`\``, "It's `x`:"]) {
    const { text, calls, shown } = read(`${words}\n${hermes(READ)}`);
    assert.deepEqual([text, calls, shown], [words, [READ], words]);
  }
});

Deno.test("a call in reasoning is not carried out, however the reasoning was opened", () => {
  const thought = `Perhaps\n${hermes(BASH)}\nor a <tool_call> of Read.`;
  assert.deepEqual(read(`<think>\n${thought}\n</think>\n${hermes(READ)}`).calls, [READ]);
  assert.deepEqual(read(`${thought}\n</think>\n${hermes(READ)}`, { isOpened: true }).calls, [READ]);
  assert.deepEqual(read(`${thought}\n</think>\n${hermes(READ)}`).calls, [READ]);
  assert.deepEqual(read(`<tool_call>\n{"name": "Bash", ...\n</think>\n${hermes(READ)}`).calls, [READ]);
  assert.deepEqual(read(`<think>\n${thought}`).calls, []);
  assert.deepEqual(read(thought, { mayReason: true, end: "cut_off" }).calls, []);
});

Deno.test("an argument may hold calls, results and marks of reasoning", () => {
  const content = `${qwen(BASH)}\n${glm(BASH)}\n${hermes(BASH)}\n<tool_response>x</tool_response>\n</think>\n\`\`\`\n` +
    "Close a value with </parameter> or </arg_value> and go on.";
  for (const spell of [hermes, qwen, glm, invoke]) {
    assert.deepEqual(read(spell(write(content)) + hermes(READ)).calls, [write(content), READ]);
    const written = spell(write(content));
    for (let end = 20; end < written.indexOf("and go on"); end += 7) {
      assert.deepEqual(read(written.slice(0, end), { end: "cut_off" }).calls, [], written.slice(0, end));
    }
  }
  assert.deepEqual(read(json(write(content))).calls, [write(content)]);
});

Deno.test("a call that a tool's result or a file showed is an echo", () => {
  const numbered = hermes(BASH).split("\n").map((line, at) => `${at + 1}\t${line}`).join("\n");
  for (const shown of [{ content: hermes(BASH) }, { content: "", toolResults: [{ content: numbered }] }]) {
    const { text, calls } = read(`It holds:\n${hermes(BASH)}\n${hermes(READ)}`, {
      messages: [{ role: "user", ...shown }],
    });
    assert.deepEqual([text, calls], [`It holds:\n${hermes(BASH)}`, [READ]]);
  }
});

Deno.test("a value between tags keeps its white space, and takes its type from the schema", () => {
  const edit = {
    name: "Edit",
    arguments: { file_path: "1", old_string: "\n  a \n", new_string: "", replace_all: true },
  };
  for (const spell of [qwen, glm, invoke]) assert.deepEqual(read(spell(edit).replace("true", "True")).calls, [edit]);
});

Deno.test("JSON is repaired without changing the code in it", () => {
  for (
    const [given, command] of [
      ['{"command": "a\n\tb"}', "a\n\tb"],
      [json(json({ command: "ls" })), "ls"],
      ["{'command': 'ls', }", "ls"],
      ['{command: "ls"', "ls"],
      ['{"command": "ls"}}', "ls"],
      [String.raw`{"command": "grep '\d+\.py'\n"}`, "grep '\\d+\\.py'\n"],
      ['{"command": "f({"k": "v"}, "a", ", ")"}', 'f({"k": "v"}, "a", ", ")'],
    ]
  ) {
    const { text, calls } = read(`<tool_call>\n{"name": "Bash", "arguments": ${given}}\n</tool_call>`);
    assert.deepEqual([text, calls], ["", [{ name: "Bash", arguments: { command } }]], given);
  }
});

Deno.test("a marked call that cannot be read has a fault that teaches, and spoils no other", () => {
  for (
    const [written, name, fault] of [
      [
        '<tool_call>\n{"name": "Bash", "arguments": {"command": "ls}}\n</tool_call>',
        "Bash",
        /JSON.*Bash takes command/,
      ],
      ['<tool_call>{"name": "Bash", "arguments": "ls"}</tool_call>', "Bash", /JSON object/],
      ['<tool_call>{"arguments": {}}</tool_call>', "", /names no tool.*Read, Edit/],
      ["<tool_call>\nread the file\n</tool_call>", "", /name and arguments/],
      ["<tool_call>\n<function=Bash>\nls\n</function>\n</tool_call>", "Bash", /closing tag/],
      ["<tool_call>Bash(command=ls -l)</tool_call>", "Bash", /literal/],
    ]
  ) {
    const { text, calls: [first, ...rest] } = read(`${written}\n${hermes(READ)}`);
    assert.deepEqual([text, first.name, first.arguments, rest], ["", name, {}, [READ]], written);
    assert.match(first.fault, fault);
  }
});

Deno.test("a call that is cut off is not returned, and the whole one before it is", () => {
  for (const [family, written] of Object.entries(MARKED)) {
    const { text, calls, isCallCut } = read(written.slice(0, written.lastIndexOf("echo") + 3), { end: "cut_off" });
    // A list is one value, so it is lost as a whole. An unclosed value may be one that goes on.
    const whole = /^\S+\[\{/.test(written) || family.endsWith("values unclosed") ? [] : [READ];
    assert.deepEqual({ family, text, calls, isCallCut }, { family, text: "", calls: whole, isCallCut: true });
  }
});

Deno.test("what a model makes up after its call is dropped", () => {
  for (const invented of ["<tool_response>\nok\n</tool_response>", "Observation: ok", "[TOOL_RESULTS]ok"]) {
    const { text, calls } = read(`Look.\n${hermes(READ)}\n${invented}\nGood.\n${hermes(BASH)}`);
    assert.deepEqual([text, calls], ["Look.", [READ]]);
  }
});
