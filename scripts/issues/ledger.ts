import { dirname } from "node:path";
import { ifExists } from "../../src/core/files.ts";
import { parseJson } from "../../src/models/json.ts";

/** A file with one JSON line for each finding, written as they come. */
export interface Ledger<T> {
  get(id: string): T | undefined;
  add(entry: T): Promise<void>;
}

/** The last line with an id counts. One that an interrupt cut short is passed over. */
export async function openLedger<T extends { readonly id: string }>(file: string): Promise<Ledger<T>> {
  const text = await ifExists(Deno.readTextFile(file)) ?? "";
  const saved = text.split("\n").flatMap((line) => parseJson(line) as T | undefined ?? []);
  const entries = new Map(saved.map((entry) => [entry.id, entry]));
  let lead = text === "" || text.endsWith("\n") ? "" : "\n";
  return {
    get: (id) => entries.get(id),
    async add(entry: T): Promise<void> {
      await Deno.mkdir(dirname(file), { recursive: true });
      await Deno.writeTextFile(file, `${lead}${JSON.stringify(entry)}\n`, { append: true });
      entries.set(entry.id, entry);
      lead = "";
    },
  };
}
