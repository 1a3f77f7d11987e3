import assert from "node:assert/strict";
import { extractFacts } from "../../src/languages/extract.ts";
import { findDepartures } from "../../src/solve/strategies/function/departures.ts";
import { abridge } from "../../src/solve/strategies/function/opening.ts";
import { findDoubts } from "../../src/solve/strategies/function/proofreading/doubts.ts";
import { testWith } from "../support/tools.ts";
import { BUG, CART, FIX, SHOP, solveWith, WRONG } from "./support.ts";

const test = testWith("python3");
const split = (text) => text.match(/ ?\w+| ?[^\w\s]+|\s+(?= \S)|\s+/g);

/** The tokens of `text`, each as expected unless `surprises` gives its rival and that one's lead, or lag. */
function weigh(text, surprises) {
  let at = 0;
  return split(text).map((token) => {
    const [rival, lead] = surprises[token] ?? [token, 0];
    return {
      at: (at += token.length) - token.length,
      text: token,
      logprob: Math.min(0, -lead),
      rivals: [{ text: rival, logprob: Math.min(0, lead) }],
    };
  });
}

/** Makes the scripted llama-server one that gives odds. */
function reciting(surprises, refusal) {
  const vocabulary = [];
  const event = (value) => `data: ${JSON.stringify(value)}\n\n`;
  return {
    "/props": () => Response.json({ default_generation_settings: { n_ctx: 8_192, params: { n_probs: 0 } } }),
    "/tokenize": ({ content, add_special }) =>
      Response.json({ tokens: add_special ? [1] : split(content).map((token) => vocabulary.push(token) - 1) }),
    "/completion": ({ grammar }) => {
      if (refusal) return Response.json({ error: { message: refusal } }, { status: 400 });
      const text = grammar.match(/\d+/g).map((id) => vocabulary[id]).join("");
      const events = weigh(text, surprises).map(({ text: content, logprob, rivals: [rival] }) => ({
        content,
        completion_probabilities: [{ logprob, top_logprobs: [{ token: rival.text, logprob: rival.logprob }] }],
      }));
      return new Response([...events, { content: "", stop: true }].map(event).join(""));
    },
  };
}

const withCart = (body) => ({ name: "test-1.7b", files: { ...SHOP, "shop/cart.py": CART.replace(BUG, body) } });
const purposes = (solved) => solved.eventsOf("model.completed").map(({ purpose }) => purpose);

test("an operator that the model did not expect is swapped, with no reply to write", async () => {
  using solved = await solveWith([], { ...withCart(WRONG), routes: reciting({ " +": [" *", 8] }) });
  assert.deepEqual([solved.outcomes, new Set(purposes(solved))], [["solved"], new Set(["proofread"])]);
  assert.equal(solved.repo.read("shop/cart.py"), CART.replace(BUG, FIX));
  const [{ messages }] = solved.eventsOf("model.completed");
  assert.ok(messages.every(({ content }) => !content.includes("price + quantity")));
});

test("after a doubted name the model finishes the line", async () => {
  const body = (count) =>
    `    total = 0\n    for cost, quantity in items:\n        total += 1 * ${count}\n    return total`;
  const routes = reciting({ " cost": [" quantity", 9] });
  using solved = await solveWith([" * cost\nmore"], { ...withCart(body("cost")), routes });
  assert.deepEqual(solved.outcomes, ["solved"]);
  assert.match(solved.requests[0].prefill, /1 \* cost\n```\nThe last line[^]*total \+= 1 \* quantity$/);
  assert.equal(solved.repo.read("shop/cart.py"), CART.replace(BUG, body("quantity * cost")));
});

test("a doubt that proves wrong is followed by a rewrite, and a mere copy costs no attempt", async () => {
  const replies = [`\n${WRONG}\n\`\`\``, "return`.", `\n${FIX}\n\`\`\``];
  const routes = reciting({ " +": [" -", 8] });
  using solved = await solveWith(replies, { ...withCart(WRONG), task: "`subtotal` is off.", routes });
  assert.deepEqual(solved.outcomes, ["failed", "solved"]);
  assert.deepEqual(purposes(solved).filter((purpose) => purpose !== "proofread"), [
    "steer",
    "solve",
    "diagnose",
    "steer",
    "solve",
  ]);
});

test("a rewrite starts where the model came closest to departing from a copy, and never there again", async () => {
  const body = (sign) => `    return sum(price ${sign} count for price, count in items)`;
  const routes = reciting({ " +": [" *", -5], " sum": [" max", -2] });
  const script = ({ prefill }) => {
    if (prefill.endsWith(" max")) return "(price + count for price, count in items)\n```";
    return prefill.endsWith(" *") ? " count for price, count in items)\n```" : "return`.";
  };
  using solved = await solveWith(script, { ...withCart(body("+")), routes, task: "`subtotal` is off." });
  assert.deepEqual(solved.outcomes, ["failed", "solved"]);
  const starts = solved.requests.map(({ prefill }) => prefill.split("\n").at(-1).trim());
  assert.deepEqual(starts, ["return max", "The bug is in the line `", "return sum(price *"]);
});

test("an operator's shorter form is still tried after an edit further on", async () => {
  const body = (sign, rest) => `    return sum(price ${sign}${rest}`;
  const rest = " count for price, count in items)";
  const script = ({ prefill }) => prefill.endsWith("`") ? "return`." : `${prefill.endsWith(" *") ? rest : ")"}\n\`\`\``;
  const routes = reciting({ " **": [" *", -5], " items": [" set(items)", -2] });
  using solved = await solveWith(script, { ...withCart(body("**", rest)), routes, task: "`subtotal` is off." });
  assert.deepEqual(solved.outcomes, ["failed", "solved"]);
});

test("the head is left open after an edit that needs an import, but not after one that dropped a variable", async () => {
  const body = (name) => `\n    rows = items\n    return sum(price + quantity for price, quantity in ${name})\n\`\`\``;
  const original = body("rows").slice(1, -4);
  for (const [edit, keepsHead] of [[body("rows").replace("rows = items", "pass"), true], [body("itertools"), false]]) {
    const script = ({ prefill }) => prefill.endsWith("`") ? "return`." : edit;
    const settings = { ...withCart(original), task: "`subtotal` is off.", routes: reciting({}), maxAttempts: 2 };
    using solved = await solveWith(script, settings);
    assert.equal(solved.requests[2].prefill.includes("def subtotal"), keepsHead);
  }
});

test("a server that refuses the grammar is used without proofreading", async () => {
  const script = (request) => request.choices?.find((name) => name === "subtotal") ?? `\n${FIX}\n\`\`\``;
  using solved = await solveWith(script, { ...withCart(BUG), routes: reciting({}, "failed to parse grammar") });
  assert.deepEqual(solved.outcomes, ["solved"]);
});

Deno.test("only a token in place of another of its kind is doubted", () => {
  const code = 'def f(low, high):\n    """a\n    b"""\n    mid = low < 1  # x + y\n    g("p == q")\n    return high';
  const doubted = (surprises) =>
    findDoubts("a.py", code, weigh(code, surprises)).map(({ found, expected }) => `${found}>${expected}`);
  assert.deepEqual(doubted({ " <": [" <=", 3], " 1": [" 0", 5], " high": [" low", 9] }), [
    " high> low",
    " 1> 0",
    " <> <=",
  ]);
  assert.deepEqual(doubted({ " low": [" not", 2] }), [" low> not"]);
  const innocent = { " +": [" -", 9], " ==": [" !=", 9], " mid": [" low", 9], " <": [",", 9], " high": [" other", 9] };
  assert.deepEqual(doubted(innocent), []);
});

Deno.test("a line that leaves a bracket open is mended by a swap or not at all", () => {
  const code = "def f(lowest, high):\n    top = max(high,\n        0)";
  const doubts = (rival) => findDoubts("a.py", code, weigh(code, { "high": [rival, 5] }));
  assert.deepEqual(doubts("low").map(({ found, expected, isSwap }) => [found, expected, isSwap]), [[
    "high",
    "lowest",
    true,
  ]]);
  assert.deepEqual(doubts("not"), []);
});

Deno.test("a docstring is abridged to its first paragraph", async () => {
  const code = 'def f():\n    """ Adds.\n    Twice.\n\n    >>> f()\n\n    More.\n    """\n    return 2';
  const [definition] = (await extractFacts("python", `${code}\n`)).definitions;
  const { head, fullHead, body } = abridge({ path: "a.py", code, definition });
  assert.deepEqual([head, fullHead + body], ['def f():\n    """ Adds.\n    Twice.\n    """', code]);
});

Deno.test("a departure changes the code: not its comments, its spacing or its quotes", () => {
  const code = "def f(nodes):\n    size = len(nodes) + 1  # why so\n    if size <= 2:\n        return 'a'";
  const departed = (surprises) =>
    findDepartures("a.py", code, weigh(code, surprises)).map(({ start }) =>
      start.split("\n").at(-1) || start.slice(-12)
    );
  assert.deepEqual(departed({ " <=": [" <", -1], " 1": [" 2", -3], " +": ["\n", -4] }), [
    "    if size <",
    "    size = len(nodes) + 2",
    " len(nodes)\n",
  ]);
  const idle = {
    " why": [" how", 1],
    " size": [" #", 1],
    " '": [' "', 1],
    " len": [" le", 1],
    " 2": ["\n", 1],
    " +": ["+", 1],
  };
  assert.deepEqual(departed(idle), []);
});
