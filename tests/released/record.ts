// Wrote tests/fixtures/released/ by running commit 56c426f. Never run it on a later commit to make a test pass.
//   CRA_TEST_PROGRAM=<that commit's cra> deno run -A --no-check tests/released/record.ts
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { cra } from "../support/cli.ts";
import { tempRepo } from "../support/repo.ts";
import { OBSERVERS } from "./observe.ts";
import * as shop from "./shop.ts";

const TAX = '"""Tax."""\n\n\ndef add_tax(amount):\n    """Doubles it."""\n    return amount * 2\n';
// Line ends and a letter that only a byte-exact undo brings back.
const CART = ("from shop.tax import add_tax\nfrom .gone import coupon\n\n\nclass Cart:\n" +
  '    def total(self, discount):\n        """In £."""\n        return add_tax(sum(self.prices))\n')
  .replaceAll("\n", "\r\n");

const FILES = {
  ".gitignore": "local/\n.ready\n",
  "logo.png": new Uint8Array([137, 80, 0, 0]),
  "docs/money.md": "# Money\n\nAll sums are whole pence.\n",
  "docs/post.md": "# Post\n\nParcels leave at noon.\n",
  "docs/hours.md": "# Hours\n\nWe open at nine.\n",
  "shop/__init__.py": "",
  "shop/tax.py": TAX.replace("2", "3"),
  "shop/cart.py": CART.replace("£", "$"),
  "tests/test_cart.py": "from shop.cart import Cart\n\n\ndef test_discount():\n    assert Cart().total(3) == 14\n",
  "check.sh": `# Passes only with the config's wrapper, ignored folder and setup command.
test "$WRAPPED" = yes && test -f local/rates.txt && test -f .ready || exit 9
echo '# Subtest: goal'
grep -q 'prices) - ' shop/cart.py && echo 'ok 1 - goal' || { echo 'not ok 1 - goal'; exit 1; }
`,
};

const SETTINGS = {
  model: shop.MODEL,
  "base-url": "http://localhost:8080",
  provider: "openai",
  temperature: 0.35,
  seed: 41,
  "idle-timeout": 240,
  "context-window": "16k",
  "reserved-tokens": "1k",
  stages: "scope,judge,precision",
  "max-attempts": 4,
  "max-refinement-loops": 1,
  "test-command": "sh check.sh",
  "test-timeout": 180,
  "setup-command": "touch .ready",
  "lint-command": "test -s shop/cart.py",
  "test-wrapper": "env WRAPPED=yes",
  "copy-ignored": "local",
  "edit-format": "search-replace",
  "quorum-threshold": 0.6,
  "recovery-max-retries": 1,
};

const TABLES_WITHOUT_FLAGS = `
# By hand.
[limits]
max_gaps_per_run = 2
max_tokens_per_prompt = 12000
reserved_output_tokens = 768
default_ttl_days = 36500

[recovery.domains]
billing = ["docs/money.md"]

[prices."${shop.MODEL}"]
input = 3.00
output = 15.00
`;

async function succeeding(running) {
  const result = await running;
  assert.equal(result.code, 0, result.stdout + result.stderr);
  return result;
}

function writeJson(name, value) {
  Deno.writeTextFileSync(shop.fixture(name), `${JSON.stringify(value, null, 2)}\n`);
}

async function recordState() {
  using repo = tempRepo({ ...FILES, ...shop.IGNORED_FILES });
  repo.commit("Double the price", { "shop/tax.py": TAX, "shop/cart.py": CART });
  const flags = Object.entries(SETTINGS).flatMap(([name, value]) => [`--${name}`, String(value)]);
  await succeeding(cra(repo, ["init", "--think", ...flags]));
  const config = repo.read(shop.CONFIG) + TABLES_WITHOUT_FLAGS;
  repo.write({ [shop.CONFIG]: config });

  await succeeding(cra(repo, ["index"]));
  await succeeding(shop.withModel(repo, ["enrich", "--model", shop.MODEL, "--promote"]));
  await succeeding(shop.withModel(repo, ["plan", shop.TASK, "--quorum", "1"]));
  await shop.withModel(repo, ["retrieve", shop.TASK], { apiKey: "a run that ends in an error" });
  const edits = [shop.askingFor("docs/post.md"), shop.WRONG_EDIT, shop.RIGHT_EDIT];
  await succeeding(shop.withModel(repo, ["solve", shop.TASK], { edits }));
  repo.commit("Subtract the discount");
  await succeeding(cra(repo, ["enrich"]));

  repo.write({ [shop.CONFIG]: config });
  repo.git("bundle", "create", "-q", shop.fixture("shop.bundle"), "main");
  Deno.mkdirSync(shop.fixture("state/undo"), { recursive: true });
  for (const name of shop.STATE_FILES) {
    const path = repo.path(`.clean_room/${name}`);
    if (name.endsWith(".sqlite")) {
      using database = new DatabaseSync(path);
      database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    }
    Deno.writeFileSync(shop.fixture(`state/${name}`), Deno.readFileSync(path));
  }
}

async function recordAnswers() {
  using repo = shop.releasedShop();
  const answers = {};
  for (const args of [["stats"], ["runs", "--all"], ["init"], ...shop.STORED_QUESTIONS]) {
    const { stdout } = await succeeding(cra(repo, [...args, "--format", "json"]));
    // Ranking may improve.
    answers[args.join(" ")] = JSON.parse(stdout, (key, value) => key === "score" ? undefined : value);
  }
  writeJson("answers.json", answers);
}

async function recordContract() {
  const contract = {};
  for (const [part, observe] of Object.entries(OBSERVERS)) contract[part] = await observe();
  writeJson("contract.json", contract);
}

/** Events exist only as types, so their declarations are the record. */
function recordEventTypes() {
  const source = (name) =>
    new TextDecoder().decode(
      new Deno.Command("git", { args: ["show", `56c426f:src/core/${name}.ts`] }).outputSync().stdout,
    );
  const declarations = [
    ...source("budget").match(/^export (type ComponentName[^;]*;|interface Pruned[^}]*})/gm),
    ...["model-events", "recovery-events", "solve-events", "validation-events", "events"].map(source),
  ];
  const text = declarations.join("\n").replace(/^(import .*| *\/\*\*.*)\n/gm, "");
  Deno.writeTextFileSync(shop.fixture("events.ts"), `// The event types of commit 56c426f.\n${text}`);
}

recordEventTypes();
await recordState();
await recordAnswers();
await recordContract();
