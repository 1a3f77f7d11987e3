// deno task fit --clones DIR [--work DIR] TASKS.jsonl...
// Fits the signals that src/retrieval/weights.json names, and writes their weights back.
import { parseArgs } from "node:util";
import { runScript } from "../script.ts";
import { fitFile, FOLDER_OPTIONS, readInputs } from "./options.ts";
import { fit } from "./training.ts";

const WEIGHTS_FILE = new URL("../../src/retrieval/weights.json", import.meta.url);

await runScript(async () => {
  const { values, positionals } = parseArgs({ args: Deno.args, options: FOLDER_OPTIONS, allowPositionals: true });
  const { tasks, folders } = await readInputs(values, positionals);
  const fitted = await fit(tasks, folders);
  const text = JSON.stringify(fitted.overall, null, 2);
  await Deno.writeTextFile(WEIGHTS_FILE, `${text}\n`);
  await Deno.writeTextFile(fitFile(folders), JSON.stringify(fitted));
  console.log(text);
});
