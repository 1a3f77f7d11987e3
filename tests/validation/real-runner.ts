// Runs a test command for real in a folder of its own, as a check would.
import assert from "node:assert/strict";
import { createExecutor } from "../../src/exec/executor.ts";
import { splitIntoLines } from "../../src/exec/lines.ts";
import { watchReports } from "../../src/validation/runners/junit.ts";
import { readTestCommand } from "../../src/validation/test-command.ts";
import { readTextIfFile } from "../../src/workspace/inventory.ts";
import { tempDir } from "../support/repo.ts";

export function suiteOf(files, extraEnv = {}) {
  const folder = tempDir(files);
  const [{ root }, paths] = [folder, Object.keys(files)];
  const env = { ...Deno.env.toObject(), PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1", ...extraEnv };

  /** `choose` picks one of the command's forms. */
  async function run(given, choose = ({ full }) => full) {
    const command = readTestCommand(given, root, paths);
    const chosen = choose(command);
    assert.ok(chosen, `${given} gives no such selection`);
    const clean = (line) => line.replaceAll(`${root}/`, "");
    const readReports = watchReports(root, paths, { command: chosen }, clean);
    const readers = command.runners.map((runner) => runner.createReader((path) => readTextIfFile(`${root}/${path}`)));
    let output = `$ ${chosen}\n`;
    const lines = splitIntoLines(clean, (line) => {
      output += `${line}\n`;
      for (const reader of readers) reader.read(line);
    });
    const options = { policy: {}, timeout: 300_000, signal: new AbortController().signal, onOutput: lines.write };
    await createExecutor(root, env).run(chosen, { ...options, variables: command.variables });
    lines.end();
    const printed = readers.flatMap((reader) => reader.finish() ?? []);
    const reports = printed.length > 0 ? printed : [readReports() ?? []].flat();
    const tests = reports.flatMap((report) => report.tests);
    const names = (wanted) => tests.filter(({ outcome }) => outcome === wanted).map(({ name }) => name).sort();
    const sum = (key) => reports.reduce((total, report) => total + report[key], 0);
    return {
      output,
      outcomes: { passed: names("passed"), failed: names("failed"), skipped: names("skipped") },
      counts: [sum("passed"), sum("skipped")],
      ran: [...names("passed"), ...names("failed")].sort(),
      detail: (name) => tests.find((test) => test.name === name)?.detail?.join("\n") ?? "",
    };
  }

  const same = (actual, expected, { output }) =>
    assert.deepEqual(actual, expected, `${JSON.stringify(actual, null, 1)}\nis not as expected of\n${output}`);

  return {
    ...folder,
    run,
    /** Every test is named with this outcome, and no pass is counted beside them. */
    async reports(command, { passed = [], failed = [], skipped = [] }) {
      const result = await run(command);
      same(
        result.outcomes,
        { passed: passed.toSorted(), failed: failed.toSorted(), skipped: skipped.toSorted() },
        result,
      );
      same(result.counts[0], passed.length, result);
      return result;
    },
    async selects(command, names, expected = names) {
      const result = await run(command, ({ select }) => select(names));
      same(result.ran, expected.toSorted(), result);
    },
    async selectsFiles(command, chosen, expected) {
      const result = await run(command, ({ selectFiles }) => selectFiles(chosen));
      same(result.ran, expected.toSorted(), result);
    },
  };
}

export const under = (prefix, ...titles) => titles.map((title) => prefix + title);
