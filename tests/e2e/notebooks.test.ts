import assert from "node:assert/strict";
import { bash, call, edit, read } from "../solve/agent-support.ts";
import { BUDGET, cra, searchReplace, solveFlags } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";

const PLOT = "iVBORw0KGgoAAAANSUhEUg".repeat(5_000);
const [BUG, FIX] = ["    return sum(values) / 2", "    return sum(values) / len(values)"];
const TASK = "smooth_signal divides by the wrong number";

function notebook(line = BUG, plot = PLOT) {
  const outputs = [{ output_type: "display_data", metadata: {}, data: { "image/png": plot, "text/plain": "zebra" } }];
  const code = (...source) => ({ cell_type: "code", execution_count: 1, metadata: {}, outputs, source });
  const cells = [
    { cell_type: "markdown", metadata: {}, source: ["Seismic tremors.\n", `![](data:image/png;base64,${PLOT})`] },
    code("%%bash\n", "echo 'def fake():\n"),
    code("%matplotlib inline\n", "!pip install -q scipy\n", "from lib.filters import window"),
    code("def smooth_signal(values):\n", "    values = window(values)\n", line),
  ];
  return `${JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 }, null, 1)}\n`;
}

const FILES = {
  "analysis.ipynb": notebook(),
  "lib/filters.py": "def window(values):\n    return values[:3]\n",
  "test_analysis.py": `import json, unittest

class SmoothTest(unittest.TestCase):
    def test_smooth_signal(self):
        scope = {"window": list}
        with open("analysis.ipynb") as file:
            exec("".join(json.load(file)["cells"][-1]["source"]), scope)
        self.assertEqual(scope["smooth_signal"]([1, 2, 3]), 2)
`,
};
const TESTS = "--test-command=python3 -S -m unittest";
const pythonTest = testWith("python3");

Deno.test("a notebook's code and prose are found and shown, and its outputs are not", async () => {
  using repo = tempRepo(FILES);
  const { stdout } = await cra(repo, ["retrieve", "--prepare", ...BUDGET, TASK]);
  assert.ok(stdout.includes(`def smooth_signal(values):\n    values = window(values)\n${BUG}\n`), stdout);
  assert.doesNotMatch(stdout, /iVBOR|zebra/);
  const query = async (...words) => (await cra(repo, ["query", ...words])).stdout;
  assert.match(await query("symbol", "smooth_signal"), /^analysis.ipynb:12: def smooth_signal\(values\)/);
  assert.equal(await query("dependents", "lib/filters.py"), "analysis.ipynb\n");
  assert.equal(await query("search", "tremor"), "analysis.ipynb:2: Seismic tremors.\n");
  assert.equal(await query("search", "zebra fake_output"), "analysis.ipynb:6: echo 'def fake():\n");
  assert.equal(await query("symbol", "fake"), "");
});

Deno.test("a notebook ranks as source, however large its outputs", async () => {
  const caller = "def report(signal):\n    # smooth the signal, which divides by a number\n    return signal\n";
  using repo = tempRepo({ ...FILES, "analysis.ipynb": notebook(BUG, PLOT.repeat(20)), "lib/report.py": caller });
  const { ranking, context } = (await cra(repo, ["retrieve", "--prepare", ...BUDGET, "--format=json", TASK])).json();
  assert.equal(ranking[0].path, "analysis.ipynb");
  assert.ok(context.includes(BUG));
});

pythonTest("a fix lands in its cell and leaves every other byte, in each format", async () => {
  const rewritten = `\`\`\`python\ndef smooth_signal(values):\n    values = window(values)\n${FIX}\n\`\`\``;
  const replies = { "search-replace": searchReplace("analysis.ipynb", BUG, FIX), function: rewritten };
  for (const [format, reply] of Object.entries(replies)) {
    using repo = tempRepo(FILES);
    await using server = modelServer(({ choices }) => choices?.find((one) => /smooth/.test(one)) ?? reply);
    const { code, stderr } = await cra(repo, ["solve", TASK, TESTS, ...solveFlags(server, { format })]);
    assert.equal(code, 0, stderr);
    assert.ok(Deno.readTextFileSync(repo.path("analysis.ipynb")) === notebook(FIX), format);
    for (const { prompt } of server.requests) assert.doesNotMatch(prompt, /iVBOR|zebra/);
  }
});

pythonTest("an agent reads, searches and edits a notebook by its cells", async () => {
  using repo = tempRepo(FILES);
  const search = (query) => call("Search", { query });
  const script = [
    read("analysis.ipynb"),
    search("zebra|iVBOR"),
    edit(BUG, FIX, "analysis.ipynb"),
    search("len(values)"),
  ];
  await using server = modelServer([...script, bash("cat analysis.ipynb"), "Done."], { tools: true });
  const flags = ["--prepare", "--model", server.model, "--base-url", server.url, ...BUDGET, "--mode=agent"];
  const { code, stderr } = await cra(repo, [
    "solve",
    TASK,
    TESTS,
    ...flags,
    "--max-attempts=1",
    "--max-refinement-loops=0",
  ]);
  assert.equal(code, 0, stderr);
  const [shown, outputs, , found, dumped] = server.requests.at(-1).results;
  assert.match(shown, /# %% cell 1 \[markdown\]\nSeismic[^]*# %% cell 4\ndef smooth_signal/);
  assert.match(outputs, /^No match/);
  assert.match(found, /analysis.ipynb[^]*14.*return sum\(values\) \/ len\(values\)\s*$/);
  assert.doesNotMatch(shown + found, /iVBOR|zebra/);
  assert.ok(dumped.length < 5_000);
  assert.ok(Deno.readTextFileSync(repo.path("analysis.ipynb")) === notebook(FIX));
});
