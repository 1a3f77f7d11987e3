import assert from "node:assert/strict";
import { prepareKnowledge } from "../../src/knowledge/prepare.ts";
import { contextFor, STORE } from "../support/knowledge.ts";
import { tempRepo, testRun } from "../support/repo.ts";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const filler = (name, count) =>
  times(count, (i) => `\n\ndef ${name}_step_${i}(a, b):\n    c = a * ${i} + b\n    return [c, a - b, c * c]\n`).join(
    "",
  );
const release = (version) => `${version}\n-----\n\n${times(8, (i) => `- Parcel cost, case ${i}.\n`).join("")}\n`;
const exporter = (name) =>
  `class ${name}Exporter:\n    """Writes rows as ${name}."""\n\n    def write(self, rows):\n        return str(rows)\n`;
const CALLERS = times(25, (i) => `jobs/job_${i}.py`);

Deno.test("what a task plainly asks for", async (t) => {
  using repo = tempRepo({
    ...STORE,
    "shop/sizes.py": `${filler("size", 30)}\n\ndef getsizeof(value):\n    return 1\n`,
    ...Object.fromEntries(CALLERS.map((path, i) => [
      path,
      `from shop.sizes import getsizeof\n${filler("job", 12)}\n\ndef run():\n    return getsizeof(${i}) + 7\n`,
    ])),
    "shop/checkout.py": `${filler("pay", 60)}\n\ndef due(box):\n    return 3 + parcel_cost(box.kilos)\n`,
    "CHANGELOG.rst": `Changes\n=======\n\n${times(60, (i) => release(`2.${60 - i}`)).join("")}`,
    "NEWS": times(60, (i) => `v1.${i}:\n  * Parcel cost.\n  * Item ${i}.\n\n`).join(""),
    "README.md": `# Shop\n\n${
      times(60, (i) => `## Part ${i}\n\nLorem ipsum dolor ${i}.\n\n`).join("")
    }## Postage\n\nA parcel is 5.\n`,
    "export/csv_out.py": exporter("Csv"),
    "export/xml_out.py": exporter("Xml"),
    "export/json_out.py": exporter("Json"),
    "app/settings.py": `${filler("load", 40)}\n\nBACKENDS = [\n${
      ["Csv", "Xml", "Json"].map((name) => `    "export.${name.toLowerCase()}_out.${name}Exporter",\n`).join("")
    }]\n`,
    "tests/test_csv_out.py": "from export import csv_out\n\n\ndef test_nothing_written():\n    assert csv_out\n",
  });
  await prepareKnowledge(testRun(repo), { prepare: true, refresh: true });
  const shown = async (task, request) => (await contextFor(repo, task, { tokens: 1_200, ...request })).context;

  await t.step("a rename shows every use, however the name is typed", async () => {
    for (
      const task of [
        "Rename getsizeof to sizeof everywhere",
        "rename GetSizeOf -> sizeof",
        "把getsizeof重命名为sizeof",
        "Rename getsizoef to sizeof",
      ]
    ) {
      const context = await shown(task, { tokens: 3_000 });
      assert.match(context, /def getsizeof/);
      CALLERS.forEach((_, i) => assert.ok(context.includes(`return getsizeof(${i}) + 7`), `${task}: ${i}`));
    }
  });

  await t.step("an order about a function shows its few callers", async () => {
    assert.match(await shown("Give parcel_cost a second argument", { tokens: 300 }), /3 \+ parcel_cost\(box/);
  });

  await t.step("a long log of changes is shown at its newest end", async () => {
    for (const words of ["CHANGELOG.rst", "the changelog"]) {
      const context = await shown(`Make parcel_cost free under a kilo and note it in ${words}`);
      assert.match(context, /2\.60\n-----\n\n- Parcel cost, case 0/);
      assert.match(context, /def parcel_cost/);
    }
    assert.match(await shown("Make parcel_cost free under a kilo and note it in NEWS"), /v1\.59:\n.*\n {2}\* Item 59/);
  });

  await t.step("a long document is shown where it speaks of the task", async () => {
    assert.match(await shown("Raise parcel_cost to 6 and say so in the README"), /A parcel is 5/);
  });

  await t.step("a feature gets a sibling, where that is registered, and its test", async () => {
    const context = await shown("Add a YAML exporter like the CSV one", { tokens: 400 });
    for (const part of ["class CsvExporter", "BACKENDS = [", 'JsonExporter",', "def test_nothing_written"]) {
      assert.ok(context.includes(part), `${part} in\n${context}`);
    }
  });

  await t.step("with strong evidence it stops early, and keeps what matters", async () => {
    const task = "`run` in jobs/job_3.py adds 7 to the size, and should add 8";
    const [full, short] = [
      await shown(task, { tokens: 20_000 }),
      await shown(task, { tokens: 20_000, stopsEarly: true }),
    ];
    assert.match(short, /getsizeof\(3\) \+ 7/);
    assert.ok(short.length < full.length / 2, `${short.length} of ${full.length}`);
  });
});
