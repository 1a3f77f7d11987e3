const tool = (name, description, properties, required) => (
  { name, description, parameters: { type: "object", properties, required } }
);
const [text, whole] = [{ type: "string" }, { type: "integer" }];

export const TOOLS = [
  tool("Read", "Shows a file.", { file_path: text, offset: whole, limit: whole }, ["file_path"]),
  tool("Edit", "Replaces text.", {
    file_path: text,
    old_string: text,
    new_string: text,
    replace_all: { type: "boolean" },
  }, ["file_path", "old_string", "new_string"]),
  tool("Write", "Writes a file.", { file_path: text, content: text }, ["file_path", "content"]),
  tool("Bash", "Runs a command.", { command: text }, ["command"]),
];

export const READ = { name: "Read", arguments: { file_path: "a.py", limit: 3 } };
export const BASH = { name: "Bash", arguments: { command: 'echo "hi"' } };

export const hermes = (call) => `<tool_call>\n${JSON.stringify(call)}\n</tool_call>`;
export const withoutIds = (calls) => calls.map(({ id: _, ...call }) => call);

/** The conversation after each of the reply's calls has been answered. */
export function answered(messages, { text, toolCalls, replay }, content = "", result = (name) => `${name} ran.`) {
  return [
    ...messages,
    { role: "assistant", content: text, toolCalls, replay },
    { role: "user", content, toolResults: toolCalls.map(({ id, name }) => ({ id, name, content: result(name) })) },
  ];
}
