import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { loadBudgetFile } from "../../src/config/budget-file.ts";
import { tempDir } from "../support/repo.ts";

async function load(name, content) {
  using folder = tempDir({ [name]: content });
  return await loadBudgetFile(folder.path(name));
}

Deno.test("a budget file is TOML or JSON, with its keys at the top or under budget", async () => {
  const files = [
    ["b.toml", "context_window = 32k\nreserved_tokens = 4_096"],
    ["b.toml", '[model]\nname = "m"\n[budget]\ncontext_window = 32768\nreserved_tokens = 4096'],
    ["b.json", '\ufeff{\r\n  "context_window": "32k",\r\n  "reserved_tokens": 4096\r\n}'],
    ["b.json", '// Mine.\n{\n"context_window": 32768, // all of it\n"reserved_tokens": 4096,\n}'],
    ["b.toml", "context_window\u00a0=\u00a032768\nreserved_tokens = 4096"],
    ["b.toml", Buffer.from("context_window = 32k\r\nreserved_tokens = 4k # 窓", "utf16le")],
    ["b.toml", Buffer.from("context_window = 32k\nreserved_tokens = 4k", "utf16le").swap16()],
    ["budget", '{"budget": {"context_window": 32k, "reserved_tokens": 4_096}}'],
  ];
  for (const [name, content] of files) {
    assert.deepEqual(await load(name, content), { context_window: 32768, reserved_tokens: 4096 });
  }
});

Deno.test("a mistake in a JSON budget file is named with its line", async () => {
  const cases = [
    ['{\n"context_window": 8192,\n"reserve_tokens": 512\n}', /b\.json:3: .*did you mean reserved_tokens\?/],
    ['{\n"context_window": 8192\n"reserved_tokens": 512\n}', /b\.json:3: this is not JSON/],
    ['{\n"context_window": big,\n"reserved_tokens": 512\n}', /b\.json:2: this is not JSON.*: "context_window": big/],
    ['{\n"context_window": 8192,\n"context_window": 4096\n}', /b\.json:3: context_window is set already/],
    ["", /b\.json: context_window is missing/],
    ["[8192, 512]", /b\.json:1: the JSON must be one object/],
    ['{"context_window": 8192}', /b\.json: reserved_tokens is missing/],
  ];
  for (const [content, message] of cases) await assert.rejects(load("b.json", content), message);
});

Deno.test("a budget file that cannot be read is a usage error that says why", async () => {
  using folder = tempDir({ "b.xlsx": new Uint8Array([80, 75, 3, 4, 0, 0]) });
  await assert.rejects(loadBudgetFile(folder.path("none.toml")), { kind: "usage", message: /no such file/ });
  await assert.rejects(loadBudgetFile(folder.root), { kind: "usage", message: /is a folder/ });
  await assert.rejects(loadBudgetFile(folder.path("b.xlsx")), { kind: "usage", message: /not text/ });
});
