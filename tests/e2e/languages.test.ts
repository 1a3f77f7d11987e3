import assert from "node:assert/strict";
import { cra } from "../support/cli.ts";
import { tempRepo } from "../support/repo.ts";

const FIXTURES = new URL("../fixtures/languages/", import.meta.url);
/** Each fixture, with a definition in it and the line on which it starts. */
const DEFINED = {
  "kotlin.kt": ["second", 52],
  "swift.swift": ["Till", 60],
  "scala.scala": ["CartSuite", 47],
  "dart.dart": ["Logged", 45],
  "elixir.ex": ["Empty", 28],
  "lua.lua": ["round", 17],
  "bash.sh": ["CURRENCY", 8],
  "zig.zig": ["abort", 35],
  "vue.vue": ["close", 10],
  "svelte.svelte": ["LIMIT", 2],
  "astro.astro": ["toggle", 16],
};

Deno.test("the program finds the definitions of each language, and the components that use a module", async () => {
  const files = Object.keys(DEFINED).map((name) => [name, Deno.readTextFileSync(new URL(name, FIXTURES))]);
  using repo = tempRepo({ ...Object.fromEntries(files), "money.ts": "export function formatPrice() {}\n" });
  await cra(repo, ["index"]);
  const query = async (...words) => (await cra(repo, ["query", ...words])).stdout;
  for (const [path, [name, line]] of Object.entries(DEFINED)) {
    assert.match(await query("symbol", name), new RegExp(`${path}:${line}\\b`));
  }
  assert.deepEqual((await query("dependents", "money.ts")).match(/\w+\.\w+/g), ["astro.astro", "vue.vue"]);
});
