// The project that the release was run on, and the model that answered it.
import { fileURLToPath } from "node:url";
import { cra, searchReplace } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";

export const fixture = (name) => fileURLToPath(new URL(`../fixtures/released/${name}`, import.meta.url));
export const readFixture = (name) => JSON.parse(Deno.readTextFileSync(fixture(name)));

export const TASK = "Cart.total ignores the discount";
/** So small a model would get the `function` format, if the config did not name the other. */
export const MODEL = "shop-1b";
export const CONFIG = ".clean_room/config.toml";
export const STATE_FILES = ["config.toml", "curated.sqlite", "raw.sqlite", "undo/1.json"];
export const IGNORED_FILES = { "local/rates.txt": "2\n" };

export const QUESTIONS = {
  symbol: { name: "Cart.total" },
  refs: { name: "add_tax" },
  deps: { path: "shop/cart.py" },
  dependents: { path: "shop/tax.py" },
  cochange: { path: "shop/cart.py" },
  tests: { path: "shop/cart.py" },
  outline: { path: "shop/tax.py" },
  search: { text: "discount" },
  unresolved: {},
};

/** The repository at a commit, with the released config and none of its other state. */
export function cloneShop(revision) {
  const repo = tempRepo(IGNORED_FILES, { commit: false });
  repo.git("config", "core.autocrlf", "false");
  repo.git("fetch", "-q", fixture("shop.bundle"), "main");
  repo.git("reset", "-q", "--hard", `FETCH_HEAD${revision === "unsolved" ? "~1" : ""}`);
  repo.write({ ".clean_room/.gitignore": "*\n", [CONFIG]: Deno.readFileSync(fixture("state/config.toml")) });
  return repo;
}

/** The repository just as the release left it. */
export function releasedShop() {
  const repo = cloneShop("solved");
  for (const name of STATE_FILES) repo.write({ [`.clean_room/${name}`]: Deno.readFileSync(fixture(`state/${name}`)) });
  return repo;
}

/** Changes the values of keys that the config has; undefined removes a key. */
export function configure(repo, values) {
  let text = repo.read(CONFIG);
  for (const [key, value] of Object.entries(values)) {
    const line = new RegExp(`^${key} = .*\n`, "m");
    if (!line.test(text)) throw new Error(`The config has no ${key}.`);
    text = text.replace(line, value === undefined ? "" : `${key} = ${JSON.stringify(value)}\n`);
  }
  repo.write({ [CONFIG]: text });
}

const BUG = "        return add_tax(sum(self.prices))";
export const WRONG_EDIT = searchReplace("shop/cart.py", BUG, "        return 0");
export const RIGHT_EDIT = searchReplace("shop/cart.py", BUG, "        return add_tax(sum(self.prices) - discount)") +
  "\nnotes/news.md\n<<<<<<< SEARCH\n=======\nDiscounts count.\n>>>>>>> REPLACE\n";

export const askingFor = (path) =>
  JSON.stringify({ status: "insufficient_context", reason: "I need more.", missing_files: [path] });

export function vote(confidence, ...missing_context) {
  const failure_category = missing_context.length > 0 ? "missing_context" : "none";
  return JSON.stringify({
    confidence,
    reasoning: "So it is.",
    missing_context,
    failure_category,
    suggestions: ["Test"],
  });
}

/** Only the config's topic leads from "billing" to this text. 0.7 passes its threshold, and not the default. */
const voteForBilling = ({ prompt }) => prompt.includes("whole pence") ? vote(0.7) : vote(0.3, "billing");

function summaryOf(path) {
  const public_surface = { "shop/tax.py": ["add_tax"], "shop/cart.py": ["Cart"] }[path] ?? ["invented"];
  return JSON.stringify({ purpose: `A model's words on ${path}.`, domain: "till", concepts: ["levy"], public_surface });
}

/** Summarises, judges, plans and votes when asked to. Any other request gets the next of `edits`. */
export function shopModel({ edits = [], votes = voteForBilling, ...options } = {}) {
  const waiting = [...edits];
  return modelServer((request) => {
    const { prompt, messages } = request;
    if (prompt.includes("Describe the source file")) return summaryOf(messages.at(-1).content.split("\n")[0]);
    if (prompt.includes("numbered files")) return '{"files": [1]}';
    if (prompt.includes("Judge the plan.")) return votes(request);
    if (prompt.includes("Break the task")) {
      return JSON.stringify({ subtasks: [{ description: "Subtract the discount", files: ["shop/cart.py"] }] });
    }
    return waiting.shift();
  }, { models: [MODEL], ...options });
}

/** Runs a command under `-c`, with a model server of its own in the place of the config's. */
export async function withModel(repo, args, script) {
  await using server = shopModel(script);
  configure(repo, { base_url: server.url });
  return { ...await cra(repo, [...args, "-c"]), server };
}

/** What the release's answers are recorded from. None of these commands updates the index. */
export const STORED_QUESTIONS = [
  ...Object.entries(QUESTIONS).map(([name, subject]) => ["query", name, ...Object.values(subject), "--no-refresh"]),
  ["query", "outline", "shop/cart.py", "--no-refresh"],
];
