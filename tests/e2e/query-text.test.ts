import assert from "node:assert/strict";
import { cra, MCP_OPENING, mcpCall } from "../support/cli.ts";
import { STORE } from "../support/knowledge.ts";
import { tempRepo } from "../support/repo.ts";

const FILES = {
  ...STORE,
  "shop/till.py": 'from .gone import drawer\n\n\nclass Till:\n    def ring(self):\n        """Opens it."""\n',
};
/** Each question with a subject, and a line of its answer. */
const QUESTIONS = [
  ["symbol", "Cart", "shop/cart.py:7: class Cart"],
  ["symbol", "Till.ring", "shop/till.py:5: def ring(self)  (Till.ring)"],
  ["refs", "tax_for", "shop/cart.py:4: from .tax import tax_for"],
  ["search", "opens", 'shop/till.py:6: """Opens it."""'],
  ["deps", "shop/till.py", "unresolved: .gone"],
  ["dependents", "shop/tax.py", "shop/cart.py"],
  ["tests", "shop/cart.py", "tests/test_cart.py"],
  ["cochange", "shop/tax.py", "shop/cart.py  1 of 1 commit"],
  ["outline", "shop/till.py", "  5-6        def ring(self)  (Till.ring)"],
  ["unresolved", undefined, "shop/till.py: .gone"],
];

Deno.test("every question is answered in plain lines, as text and through MCP", async () => {
  using repo = tempRepo(FILES);
  for (const path of ["shop/tax.py", "shop/cart.py"]) Deno.writeTextFileSync(repo.path(path), "\n", { append: true });
  repo.commit("Round the tax");
  await cra(repo, ["index"]);
  const calls = QUESTIONS.map(([question, subject], at) => {
    const key = question === "search" ? "text" : subject?.includes("/") ? "path" : "name";
    return `${JSON.stringify({ ...JSON.parse(mcpCall(question, { [key]: subject })), id: at + 2 })}\n`;
  });
  const replies = (await cra(repo, ["mcp"], { input: MCP_OPENING + calls.join("") })).jsonLines();
  for (const [at, [question, subject, line]] of QUESTIONS.entries()) {
    const { stdout } = await cra(repo, ["query", question, ...subject ? [subject] : []]);
    const { content } = replies.find(({ id }) => id === at + 2).result;
    for (const text of [stdout, content[0].text]) {
      assert.ok(text.split("\n").includes(line), `${question}: ${text}`);
      assert.doesNotMatch(text, /\[object Object\]|undefined/);
    }
  }
});
