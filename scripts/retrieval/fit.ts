// deno task fit --clones DIR [--work DIR] TASKS.jsonl...
// Fits the signals that src/retrieval/weights.json names, and writes their weights back.
import { parseArgs } from "node:util";
import { runScript } from "../script.ts";
import { FOLDER_OPTIONS, readInputs } from "./options.ts";
import { fit, measureAll } from "./training.ts";

const WEIGHTS_FILE = new URL("../../src/retrieval/weights.json", import.meta.url);

await runScript(async () => {
  const { values, positionals } = parseArgs({ args: Deno.args, options: FOLDER_OPTIONS, allowPositionals: true });
  const { tasks, folders } = await readInputs(values, positionals);
  const text = JSON.stringify(fit(await measureAll(tasks, folders)).overall, null, 2);
  await Deno.writeTextFile(WEIGHTS_FILE, `${text}\n`);
  console.log(text);
});
