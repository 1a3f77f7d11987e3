import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { SETTINGS as TABLE } from "../../src/app/settings-table.ts";
import { CONFIG_FILE, loadConfig, updateConfig } from "../../src/config/config-file.ts";
import { tempDir } from "../support/repo.ts";

const FIRST_FORMAT = `[model]
name = "qwen3.5:9b"
base_url = "http://localhost:11434"
[budget]
context_window = 32768
reserved_tokens = 4096
[solve]
max_attempts = 3
max_refinement_loops = 2
test_command = "pytest -q"
`;
const SETTINGS = {
  model: "qwen3.5:9b",
  base_url: "http://localhost:11434",
  context_window: 32768,
  reserved_tokens: 4096,
  max_attempts: 3,
  max_refinement_loops: 2,
  test_command: "pytest -q",
};

async function load(content) {
  using repo = tempDir({ [CONFIG_FILE]: content });
  return await loadConfig(repo.root, TABLE);
}

async function problemsOf(content) {
  const error = await load(content).then(() => assert.fail("The config was accepted."), (error) => error);
  return error.problems.map((problem) => problem.replace(`${CONFIG_FILE}:`, ""));
}

async function updated(content, changes) {
  using repo = tempDir({ [CONFIG_FILE]: content });
  await updateConfig(repo.root, changes, TABLE);
  return repo.read(CONFIG_FILE);
}

Deno.test("a config is read with or without its format version", async () => {
  assert.deepEqual(await load(FIRST_FORMAT), SETTINGS);
  assert.deepEqual(await load(`version = 1\n${FIRST_FORMAT}`), SETTINGS);
});

Deno.test("a config of a newer format is refused for that reason alone", async () => {
  assert.deepEqual(await problemsOf("novelty = 1\nversion = 2\n"), [
    "2: the file has format version 2, and this cra reads up to 1",
  ]);
});

Deno.test("no config and an empty config are told apart", async () => {
  using repo = tempDir();
  assert.equal(await loadConfig(repo.root, TABLE), undefined);
  assert.deepEqual(await load(""), {});
});

Deno.test("a config is read as any editor saves it", async () => {
  const windows = FIRST_FORMAT.replaceAll("\n", "\r\n");
  const saved = [
    `\ufeff${windows}`,
    FIRST_FORMAT.replaceAll("\n", "\r").trim(),
    Buffer.from(`\ufeff${windows}`, "utf16le"),
    Buffer.from(`\ufeff${windows}`, "utf16le").swap16(),
    Buffer.from(`# crème\n${FIRST_FORMAT}`, "latin1"),
  ];
  for (const content of saved) assert.deepEqual(await load(content), SETTINGS);
});

Deno.test("a token count is read as people spell it, and never guessed at", async () => {
  for (const count of ["32k", '"32K"', "32_768", '"32768"', "32,768", "32k # a comment"]) {
    assert.deepEqual(await load(`[budget]\ncontext_window = ${count}`), { context_window: 32768 });
  }
  for (const count of ["32.768", '"32.768"', "-1", '"1.5k"', "true", "32,76"]) {
    assert.match((await problemsOf(`[budget]\ncontext_window = ${count}`))[0], /^2: /);
  }
});

Deno.test("every problem is reported at once, each with its line", async () => {
  const lines = [
    "max_attempts = 3",
    "[model]",
    "name = qwen3",
    'api_key = "sk-canary"',
    "[budget",
    "context_windw = 8192",
    "reserved_tokens = 9",
    "[solve]",
    'copy_ignored = [\n  "data",\n]',
    "edit_format = 'diff'",
    "edit_format = 'auto'",
  ];
  assert.deepEqual(await problemsOf(lines.join("\n")), [
    "1: max_attempts is not a setting; did you mean max_attempts under [solve]?",
    "3: text needs quotes around it: name = qwen3",
    "4: model.api_key is not a setting: keys are read from the environment",
    "5: a table's header is written [name], not [budget",
    "6: budget.context_windw is not a setting; did you mean context_window under [budget]?",
    "7: budget.reserved_tokens must be a whole number of tokens, such as 4096 or 32k, at least 256, not 9",
    '12: solve.edit_format must be auto, search-replace or function, not "diff"',
    "13: solve.edit_format is set already, on line 12",
  ]);
});

Deno.test("a reserve that fills the window is refused at its line", async () => {
  assert.deepEqual(await problemsOf("[budget]\ncontext_window = 4k\nreserved_tokens = 4096"), [
    "3: reserved_tokens (4096) must be below context_window (4096)",
  ]);
});

Deno.test("an update keeps comments, other values and line endings", async () => {
  const before = '# Mine.\n[model]\nname = "a # b"  # the small one\n\n# Tests.\n[solve]\n  max_attempts = 3\n';
  const after = '# Mine.\n[model]\nname = "c"  # the small one\nseed = 7\n\n# Tests.\n[solve]\n  max_attempts = 3\n' +
    "\n[budget]\ncontext_window = 8192\n";
  const changes = { model: "c", seed: 7, context_window: 8192 };
  assert.equal(await updated(before, changes), after);
  assert.equal(await updated(before.replaceAll("\n", "\r\n"), changes), after.replaceAll("\n", "\r\n"));
});

Deno.test("an update handles dotted keys, inline tables and values of several lines", async () => {
  assert.equal(await updated('model.name = "a"\n', { seed: 1 }), 'model.name = "a"\nmodel.seed = 1\n');
  assert.equal(await updated('model = { name = "a" } # x\n', { seed: 1 }), 'model.name = "a"\nmodel.seed = 1 # x\n');
  assert.equal(
    await updated('[solve]\ntest_command = """\n[model]\nmake\n"""\n', { test_command: "go test", model: "m" }),
    '[solve]\ntest_command = "go test"\n\n[model]\nname = "m"\n',
  );
});

Deno.test("an update adds a key to a table that has a sub-table, wherever that stands", async () => {
  const changes = { quorum_threshold: 0.6, recovery_max_retries: 1 };
  const [domains, model] = ['[recovery.domains]\nbilling = ["a.md"]\n', "[model]\nseed = 1\n"];
  const keys = "threshold = 0.6\nmax_retries = 1\n";
  for (const before of [domains, "[recovery.domains]\n", domains + model, model + domains]) {
    assert.equal(await updated(before, changes), `${before}\n[recovery]\n${keys}`);
  }
  assert.equal(await updated(`[recovery]\n${model}${domains}`, changes), `[recovery]\n${keys}${model}${domains}`);
  assert.equal(await updated(`${domains}[recovery]\n${model}`, changes), `${domains}[recovery]\n${keys}${model}`);
  assert.equal(
    await updated(`recovery.threshold = 0.5\n${domains}`, changes),
    `recovery.threshold = 0.6\nrecovery.max_retries = 1\n${domains}`,
  );
});

Deno.test("an update keeps the topics of a sub-table that has no header", async () => {
  const topics = '{ "tax rules" = ["a.md"], "v1.2" = ["b.md"] }';
  const spellings = [
    `recovery = { domains = ${topics} }`,
    `recovery.domains = ${topics}`,
    `[recovery]\ndomains = ${topics}`,
    'recovery.domains."tax rules" = ["a.md"]\nrecovery.domains."v1.2" = ["b.md"]',
  ];
  for (const before of spellings) {
    assert.deepEqual(await load(await updated(`${before}\n[model]\nseed = 1\n`, { quorum_threshold: 0.6 })), {
      seed: 1,
      quorum_threshold: 0.6,
      domains: { "tax rules": ["a.md"], "v1.2": ["b.md"] },
    });
  }
});

Deno.test("an update can mend a bad value, and never writes a config that is invalid", async () => {
  assert.equal(await updated("[solve]\nmax_attempts = 0\n", { max_attempts: 2 }), "[solve]\nmax_attempts = 2\n");
  using repo = tempDir({ [CONFIG_FILE]: FIRST_FORMAT });
  await assert.rejects(updateConfig(repo.root, { context_window: 1024 }, TABLE), {
    message: "Nothing was saved:\n  - reserved_tokens (4096) must be below context_window (1024)",
  });
  assert.equal(repo.read(CONFIG_FILE), FIRST_FORMAT);
});

Deno.test("any command survives being saved and read again", async () => {
  using repo = tempDir({ [CONFIG_FILE]: FIRST_FORMAT });
  const unit = fc.constantFrom(..."a \"'\\#=[]{}\n\r\t\x1b$é한😀", "32k");
  const property = fc.asyncProperty(fc.string({ unit }), async (text) => {
    await updateConfig(repo.root, { test_command: `x${text}x` }, TABLE);
    assert.deepEqual(await loadConfig(repo.root, TABLE), { ...SETTINGS, test_command: `x${text}x` });
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
