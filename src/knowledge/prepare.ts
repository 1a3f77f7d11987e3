import { RetrievalError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { ignoredPaths } from "../secrets/withheld.ts";
import { DamagedDatabaseError } from "../store/database.ts";
import { enrichIndexed } from "./enrich.ts";
import { indexRepository } from "./indexer.ts";
import { KnowledgeBase } from "./knowledge-base.ts";

export interface PrepareOptions {
  /** Index and enrich, even if neither has run before. */
  readonly prepare: boolean;
  /** Bring what exists up to date. */
  readonly refresh: boolean;
  /** False for a caller that needs only the index. */
  readonly needsMetadata?: boolean;
}

/** What runs before retrieval or a query, so that neither ever writes. */
export async function prepareKnowledge(run: RunContext, options: PrepareOptions): Promise<void> {
  const wantsMetadata = await checkKnowledge(run.repo, options);
  if (!options.prepare && !options.refresh && !await holdsIgnoredFile(run.repo)) return;
  await indexRepository(run);
  if (wantsMetadata) await enrichIndexed(run);
}

/** Throws unless `prepareKnowledge` would leave what the caller needs. Returns whether that includes metadata. */
export async function checkKnowledge(repo: string, options: PrepareOptions): Promise<boolean> {
  const { prepare, refresh, needsMetadata = true } = options;
  const wantsMetadata = prepare || await wasEnriched(repo, refresh);
  if (needsMetadata && !wantsMetadata) {
    throw new RetrievalError("This repository is indexed, but `cra enrich` has not run.", {
      hint: "Run `cra enrich`, which takes seconds and needs no model, or add --prepare.",
    });
  }
  return wantsMetadata;
}

/** An index may be behind the files, but never behind `.craignore`. */
async function holdsIgnoredFile(repo: string): Promise<boolean> {
  const isIgnored = await ignoredPaths(repo);
  if (!isIgnored) return false;
  using knowledge = await KnowledgeBase.open(repo);
  return (await knowledge.files()).some(({ path }) => isIgnored(path));
}

async function wasEnriched(repo: string, willRebuild: boolean): Promise<boolean> {
  try {
    using knowledge = await KnowledgeBase.open(repo);
    return await knowledge.isEnriched();
  } catch (error) {
    if (willRebuild && error instanceof DamagedDatabaseError) return true;
    throw error;
  }
}
