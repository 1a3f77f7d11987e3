import { RetrievalError } from "../core/errors.ts";
import { exists } from "../core/files.ts";
import { databasePath } from "../store/connection.ts";

/** Whether `cra index` has ever been started here. */
export function hasIndex(repo: string): Promise<boolean> {
  return exists(databasePath("curated", { repo }));
}

export function notIndexed(): RetrievalError {
  return new RetrievalError("This repository has not been indexed.", {
    hint: "Run `cra index` and then `cra enrich`; `retrieve` and `solve` do both when given --prepare.",
  });
}
