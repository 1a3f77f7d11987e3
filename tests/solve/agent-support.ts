import { BUG, FIX, SHOP, solveWith } from "./support.ts";

/** Its test passes in spite of the bug. */
export const QUIET_SHOP = {
  ...SHOP,
  "tests/test_cart.py": SHOP["tests/test_cart.py"].replace("[(5, 3)]\n", "[(15, 1)]\n"),
};

export const call = (name, given) => ({ calls: [{ name, arguments: given }] });
export const together = (...replies) => ({ calls: replies.flatMap(({ calls }) => calls) });
export const read = (file_path, rest) => call("Read", { file_path, ...rest });
export const write = (file_path, content) => call("Write", { file_path, content });
export const bash = (command) => call("Bash", { command });
export const edit = (old_string, new_string, file_path = "shop/cart.py", rest) =>
  call("Edit", { file_path, old_string, new_string, ...rest });
export const MEND = edit(BUG, FIX);
export const ADD_TEST = edit(
  "    def test_count(self):",
  "    def test_many(self):\n        self.assertEqual(subtotal([(3, 2)]), 6)\n\n    def test_count(self):",
  "tests/test_cart.py",
);

/** `solveWith` as an agent. Once the script has run out, the model says that it is done. */
export async function work(script, settings = {}) {
  const replies = typeof script === "function" ? script : (_, index) => script[index] ?? "Done.";
  // For a machine that has no sandbox.
  const askUser = { runCommand: () => Promise.resolve(true), ...settings.askUser };
  const ran = await solveWith(replies, { mode: "agent", tools: true, window: 16_384, ...settings, askUser });
  const answers = ran.eventsOf("tool.completed");
  return {
    ...ran,
    answers: answers.map(({ output }) => output),
    statuses: answers.map(({ status }) => status),
    /** All the text of each request. */
    prompts: ran.requests.map(({ body }) => textIn([body.system, body.messages])),
  };
}

function textIn(value) {
  return typeof value === "object" && value ? Object.values(value).map(textIn).join("\n") : String(value ?? "");
}
