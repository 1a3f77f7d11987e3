import assert from "node:assert/strict";
import { checkModel } from "../../src/app/doctor/model-checks.ts";
import { modelServer } from "../support/model-server.ts";
import { testRun } from "../support/repo.ts";

Deno.test("the doctor says how tools travel, and who gets the agent", async () => {
  for (
    const [model, tools, settings, traits, format] of [
      [
        "coder:9b",
        true,
        {},
        /takes tools, by its server; tools travel in its server's own/,
        /^The agent.*pipeline goes first/,
      ],
      ["coder:9b", false, {}, /takes no tools, by its server; tools travel as text/, /^The pipeline.*--mode agent/],
      ["coder:3b", true, {}, /takes tools/, /^The pipeline.*3B parameters or fewer/],
      ["coder:9b", true, { edit_format: "function" }, /takes tools/, /^The pipeline.*as edit_format says/],
      ["coder:9b", true, { context_window: 2_048, reserved_tokens: 512 }, /takes tools/, /too little room/],
    ]
  ) {
    await using server = modelServer(() => "red", { protocol: "ollama", models: [model], tools });
    const found = await checkModel(testRun({ root: "/nowhere" }), { model, base_url: server.url, ...settings });
    assert.match(found.traits.message, traits);
    assert.match(found.format.message, format);
  }
});
