import assert from "node:assert/strict";
import { countTokens } from "../../src/core/tokens.ts";
import { prepareSearch, search } from "../../src/tools/search/search.ts";
import { STORE } from "../support/knowledge.ts";
import { listedIn } from "./rename-support.ts";
import { siteOf } from "./search-support.ts";

const textOf = async (site, query) => (await search.run({ query }, site)).text;
const placesOf = async (site, query) => listedIn((await textOf(site, query)).split("\n"));

Deno.test("a name gives its definitions, then its uses, with source before tests and documents", async () => {
  using site = await siteOf({ ...STORE, "README.md": "Use `Cart`.\n", "shop/api.py": "# A Cart.\nCart()\n" });
  const { quoted, ...answer } = await search.run({ query: "tax_for" }, site);
  assert.deepEqual(quoted.map(({ line }) => line), [4, 4, 20]);
  assert.deepEqual(answer, {
    summary: "1 definition, 2 uses",
    text: "Defined:\nshop/tax.py:4: def tax_for(amount)\nUsed:\nshop/cart.py\n 4: from .tax import tax_for\n" +
      " 20: return math.ceil(net + tax_for(net))",
  });
  const files = (await placesOf(site, "Cart")).map((place) => place.split(":")[0]);
  assert.deepEqual([...new Set(files)], [
    "shop/cart.py",
    "shop/__init__.py",
    "shop/api.py",
    "tests/test_cart.py",
    "README.md",
  ]);
  for (const query of ["Cart.total", "Cart::total()", "`cart.Cart.total`"]) {
    assert.deepEqual(await placesOf(site, query), ["shop/cart.py:18", "tests/test_cart.py:7"]);
  }
  assert.deepEqual(await placesOf(site, "math.ceil"), ["shop/cart.py:20"]);
  assert.equal(await textOf(site, "shipping.py"), "Files: shop/shipping.py");
});

Deno.test("words give the definitions that say most of them, after any line that has them exactly", async () => {
  using site = await siteOf(STORE);
  assert.equal((await placesOf(site, "what does a parcel cost by its weight?"))[0], "shop/shipping.py:1");
  assert.match(
    await textOf(site, "Quantity must be at least one"),
    /^Exact:\nshop\/cart.py:15: .*\nBest matches:\nshop\/cart.py\n 13: def add/,
  );
  assert.deepEqual(await placesOf(site, "def total"), ["shop/cart.py:18"]);
});

Deno.test("a pattern is taken literally or as a regular expression, in files of any kind and encoding", async () => {
  using site = await siteOf({
    ...STORE,
    "page.html": "<b>{{ cart.total|money }}</b>\r\n<i>größe: 3</i>\r\n",
    "wide.ini": Buffer.from("\uFEFF[shop]\r\nvoucher_days = 30\r\n", "utf16le"),
  });
  const expected = {
    "tax_for(net": ["shop/cart.py:20"],
    "{{ cart.total|money }}": ["page.html:1"],
    "def \\w+_(for|cost)": ["shop/shipping.py:1", "shop/tax.py:4"],
    "vouchers \\(\\|voucher_days": ["db/schema.sql:1", "wide.ini:2"],
    "^RATE\\b|parcels?_cost": ["shop/shipping.py:1", "shop/tax.py:1"],
    "/create table/i": ["db/schema.sql:1"],
    "größe: \\d</i>$": ["page.html:2"],
    "taxx?_for\\(a": ["shop/tax.py:4"],
    "[[:digit:]]{2}$": ["tests/test_cart.py:7", "wide.ini:2"],
    "import.*Cart path:tests": ["tests/test_cart.py:1"],
  };
  for (const [query, places] of Object.entries(expected)) assert.deepEqual(await placesOf(site, query), places, query);
});

Deno.test("a broken or endless pattern gets advice", async () => {
  using site = await siteOf({ ...STORE, "data.txt": `${"a".repeat(60)}!\n` });
  assert.match(await textOf(site, "parcel.*(["), /no valid regular expression.*\nshop\/shipping.py:1/);
  await assert.rejects(textOf(site, "^(a+)+$"), /takes too long/);
  await assert.rejects(textOf(site, "  "), /Give a name/);
  await assert.rejects(textOf(site, "Cart path:nowhere"), /No file has nowhere/);
});

Deno.test("a name that is not there brings the lines that hold it, or similar names", async () => {
  using site = await siteOf(STORE);
  assert.match(await textOf(site, "PARCEL_CO"), /^No name is exactly.*\nshop\/shipping.py:1/);
  assert.equal(await textOf(site, "parcle_cost"), "No match. Similar names: parcel_cost.");
  assert.equal(await textOf(site, "zzyzx"), "No match. Try other words.");
});

Deno.test("the model's edits are searched in the place of the user's files", async () => {
  using site = await siteOf(STORE);
  await prepareSearch(site);
  assert.deepEqual(await placesOf(site, "parcel_cost"), ["shop/shipping.py:1"]);
  site.change({
    "shop/shipping.py": undefined,
    "shop/tax.py": "\n\ndef levy_on(amount):\n    return 0\n",
    "shop/post.py": "from .tax import levy_on\n\n\ndef parcel_cost(weight):\n    return levy_on(weight)\n",
  });
  assert.match(await textOf(site, "parcel_cost"), /^Defined:\nshop\/post.py:4: [^\n]*\nNo uses\.$/);
  assert.deepEqual(await placesOf(site, "levy_on"), ["shop/tax.py:3", "shop/post.py:1", "shop/post.py:5"]);
  assert.deepEqual(await placesOf(site, "RATE = \\d"), []);
  assert.equal((await placesOf(site, "levy of an amount"))[0], "shop/tax.py:3");
});

Deno.test("nothing comes from a withheld file, nor through a link that the model made", async () => {
  const secret = "hush_word = 'quiet river'\n";
  using site = await siteOf({ ...STORE, ".env": secret, "private.py": secret }, { withheld: ["private.py", "new.py"] });
  site.change({ "new.py": secret, "shop/tax.py": undefined });
  Deno.symlinkSync(site.copy.path(".env"), site.copy.path("shop/tax.py"));
  for (const query of ["hush_word", "hush_wort", "quiet river", "hush.*=", "private.py"]) {
    assert.equal(await textOf(site, query), "No match. Try other words.", query);
  }
});

Deno.test("a long answer fits its room, spreads over the files and counts the rest", async () => {
  const files = Object.fromEntries([..."abcdefgh"].map((name) => [`${name}.py`, "use(widget)\n".repeat(50)]));
  using site = await siteOf({ ...files, "long.txt": `${"lorem ".repeat(300)}needle${" ipsum".repeat(300)}\n` }, {
    room: 150,
  });
  const text = await textOf(site, "widget");
  const places = listedIn(text.split("\n"));
  assert.ok(countTokens(text) <= 150);
  assert.ok(places.includes("c.py:1"));
  assert.match(text, new RegExp(`Not shown: ${400 - places.length} lines in 8 files\\. Narrow`));
  assert.match(await textOf(site, "needle"), /^long.txt:1: ….{50,80}needle.{50,80}…$/);
});
