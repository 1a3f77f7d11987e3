import assert from "node:assert/strict";
import { prepareKnowledge } from "../../src/knowledge/prepare.ts";
import { analyseTask } from "../../src/retrieval/task/analyse.ts";
import { sweepOf } from "../../src/retrieval/task/sweep.ts";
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
        "Please change the name of the function `getsizeof()` to sizeof.",
        "getsizeof should be renamed to sizeof",
        "s/getsizeof/sizeof/",
        "Change getsizeof to sizeof everywhere",
        "Renombra getsizeof a sizeof",
        "Replace getsizeof with len",
        "Remove the unused function getsizeof",
        "Where is getsizeof used?",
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
    for (const words of ["CHANGELOG.rst", "the changelog", "changelog.rst", "更新日志"]) {
      const context = await shown(`Make parcel_cost free under a kilo and note it in ${words}`);
      assert.match(context, /2\.60\n-----\n\n- Parcel cost, case 0/);
      assert.match(context, /def parcel_cost/);
    }
    assert.match(await shown("Make parcel_cost free under a kilo and note it in NEWS"), /v1\.59:\n.*\n {2}\* Item 59/);
  });

  await t.step("a long document is shown where it speaks of the task", async () => {
    assert.match(await shown("Raise parcel_cost to 6 and say so in the README"), /A parcel is 5/);
  });

  await t.step("a document ranks first when it is all that is to change", async () => {
    const first = async (task) => (await contextFor(repo, task)).ranking[0].path;
    assert.equal(await first("Correct the parcel cost in the README"), "README.md");
    assert.equal(await first("Correct the parcel cost and say so in the README"), "shop/shipping.py");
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

Deno.test("whose uses a task needs", async (t) => {
  using repo = tempRepo({
    ...STORE,
    "net/session.py": "class Session:\n    def send(self, data):\n        return data\n",
    "net/mail.py": "class Mail:\n    def send(self):\n        return 0\n\n\ndef post(mail):\n    return mail.send()\n",
    "net/client.py": `from net.session import Session\n${
      filler("hop", 40)
    }\n\n# We send it.\nREPLY = Session().send(1)\n`,
    "cli/flags.py": `FLAGS = ["--max-depth"]\n`,
    "cli/walk.py": `${filler("walk", 40)}\n\ndef is_deep(options):\n    return options.max_depth > 3\n`,
    "completions/tool.fish": "complete -c tool -l max-depth\n",
    "CHANGELOG.md": "# 1.0\n\n- Added --max-depth.\n",
    "docs/usage.md": `# Usage\n\n${
      times(80, (i) => `## Part ${i}\n\nLorem ipsum dolor ${i}.\n\n`).join("")
    }## Postage\n\nEach parcel is 5.\n`,
    "Cargo.toml": `[dependencies]\n${times(400, (i) => `crate${i} = "1"\n`).join("")}`,
    "AUTHORS.txt": times(400, (i) => `Person ${i}\n`).join(""),
    "shop/cookie.py": "def cookie(domain):\n    return domain  # No hints.\n",
  });
  await prepareKnowledge(testRun(repo), { prepare: true, refresh: true });
  const pathsFor = async (task, reason) =>
    (await contextFor(repo, task, { tokens: 900 })).decisions.filter((one) => reason.test(one.reason))
      .map(({ path }) => path).sort();
  const usersFor = (task) => pathsFor(task, /^(uses|imports) .*, named in the task/);
  const shown = async (task) => (await contextFor(repo, task, { tokens: 900 })).context;

  await t.step("a member is followed, and not its owner, its new name or its namesake", async () => {
    for (const task of ["Rename Session.send to post", "Rename send to post in Session", "rename Session#send"]) {
      assert.deepEqual(await usersFor(task), ["net/client.py", "net/session.py"], task);
      assert.match(await shown(task), /Session\(\)\.send\(1\)/);
    }
  });

  await t.step("each of several renames is followed", async () => {
    const users = ["cli/walk.py", "shop/shipping.py"];
    assert.deepEqual(await usersFor("Rename is_deep to is_far and parcel_cost to postage"), users);
  });

  await t.step("a file is followed to its imports", async () => {
    assert.deepEqual(await usersFor("Rename session.py to link.py"), ["net/client.py"]);
  });

  await t.step("a flag is followed in each spelling, but not into the log of changes", async () => {
    const users = ["cli/flags.py", "cli/walk.py", "completions/tool.fish"];
    assert.deepEqual(await usersFor("Rename the --max-depth option to --depth"), users);
    assert.match(await shown("Add a --max-size flag like --max-depth"), /complete -c tool -l max-depth/);
  });

  await t.step("a task that only has the words of a sweep is none", () => {
    for (
      const task of [
        "Renaming a cookie loses its domain",
        "Cannot rename cookie",
        "The cookie is lost everywhere",
        "Remove domain from cookie",
        "When you rename `user_id` to `uid`, the migration crashes",
        "Move cursor to end of line",
        "Delete user, then login fails",
        "重命名文件时 move_file 崩溃",
        "Al renombrar un archivo, save_file falla",
      ]
    ) assert.equal(sweepOf(analyseTask(task)), undefined, task);
  });

  await t.step("a plain word is not swept", async () => {
    assert.deepEqual(await usersFor("Add type hints everywhere"), []);
  });

  await t.step("the docs are found without their file's name", async () => {
    assert.match(await shown("Raise parcel_cost to 6 and update the docs"), /Each parcel is 5/);
  });

  await t.step("a file is found in another case, or without its extension", async () => {
    assert.match(await shown("Raise parcel_cost and bump crate250 in cargo.toml"), /crate250 = /);
    assert.match(await shown("Raise parcel_cost and add Jane to AUTHORS"), /Person 399/);
  });

  await t.step("that the task names something in a file is the first reason given", async () => {
    const { ranking } = await contextFor(repo, "is_deep is wrong for walks of the options");
    assert.match(ranking[0].reasons[0], /^defines is_deep/);
  });
});

Deno.test("where each release has a file, a release note goes in the newest", async () => {
  const notes = ["1.9", "1.10", "1.2"].map((version) => [`docs/releases/${version}.txt`, `New in ${version}\n`]);
  using repo = tempRepo({ ...STORE, ...Object.fromEntries(notes) });
  await prepareKnowledge(testRun(repo), { prepare: true, refresh: true });
  const { decisions } = await contextFor(repo, "Make parcel_cost free under a kilo, with a release note");
  assert.equal(decisions.find(({ reason }) => reason.includes("log of changes")).path, "docs/releases/1.10.txt");
});
