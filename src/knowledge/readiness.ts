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

export function notEnriched(): RetrievalError {
  return new RetrievalError("This repository is indexed, but `cra enrich` has not run.", {
    hint: "Run `cra enrich`, which takes seconds and needs no model, or add --prepare.",
  });
}
