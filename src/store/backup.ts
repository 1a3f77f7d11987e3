import { basename, join, resolve } from "node:path";
import { CraError, messageOf, StateError, UsageError } from "../core/errors.ts";
import { exists, removeIfExists } from "../core/files.ts";
import { databasePath, getConnection } from "./connection.ts";

const LASTING_ROLES = ["curated", "raw"] as const;

/** Copies each lasting database into `folder`, consistent even while others write. Returns the copies' paths. */
export async function backUp(repo: string, folder: string): Promise<string[]> {
  if (await Deno.stat(folder).then(({ isDirectory }) => !isDirectory, () => false)) {
    throw new UsageError(`${folder} is not a folder.`, { hint: "Name a folder for the copies; it need not exist." });
  }
  const copies = new Map<typeof LASTING_ROLES[number], string>();
  for (const role of LASTING_ROLES) {
    const source = databasePath(role, { repo });
    if (!await exists(source)) continue;
    const copy = join(resolve(folder), basename(source));
    if (await exists(copy)) {
      throw new UsageError(`${copy} already exists.`, { hint: "Name a new folder: a backup never overwrites." });
    }
    copies.set(role, copy);
  }
  if (copies.size === 0) throw new UsageError("There is nothing to back up yet.", { hint: "Run `cra index` first." });

  for (const [role, copy] of copies) {
    const partial = `${copy}.partial`;
    try {
      await Deno.mkdir(folder, { recursive: true });
      await removeIfExists(partial);
      using db = await getConnection(role, { repo, readOnly: true });
      await db.run("VACUUM INTO ?", [partial]);
      await Deno.rename(partial, copy);
    } catch (cause) {
      await removeIfExists(partial).catch(() => {});
      throw cause instanceof CraError
        ? cause
        : new StateError(`Could not write ${copy}: ${messageOf(cause)}`, { cause });
    }
  }
  return [...copies.values()];
}
