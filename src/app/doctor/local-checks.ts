// The checks that need neither a model nor the user's commands. None of them writes to the repository.
import { join } from "node:path";
import manifest from "../../../deno.json" with { type: "json" };
import { messageOf, StateError } from "../../core/errors.ts";
import { cacheDir } from "../../core/locations.ts";
import { plural } from "../../core/text.ts";
import { tokensAreEstimated } from "../../core/tokens.ts";
import { headCommit } from "../../git/repository.ts";
import { git } from "../../git/run.ts";
import { KnowledgeBase } from "../../knowledge/knowledge-base.ts";
import { hasIndex } from "../../knowledge/readiness.ts";
import { syntaxErrors } from "../../languages/extract.ts";
import { ok, type Verdict, warning } from "./finding.ts";

export async function checkInstall(): Promise<Verdict> {
  await requireWritableCache();
  await syntaxErrors("python", "def loads_a_parser(): pass\n");
  if (tokensAreEstimated()) {
    return warning("The tokenizer does not load, so token counts are estimates.", "Install cra again.");
  }
  return ok(`cra ${manifest.version} on ${Deno.build.os} ${Deno.build.arch}, with its cache in ${cacheDir()}`);
}

async function requireWritableCache(): Promise<void> {
  const trial = join(cacheDir(), `trial-${crypto.randomUUID()}`);
  try {
    await Deno.mkdir(trial, { recursive: true });
    await Deno.remove(trial);
  } catch (cause) {
    throw new StateError(`The cache ${cacheDir()} cannot be written: ${messageOf(cause).split(" (os error")[0]}.`, {
      hint: "Set CRA_CACHE_DIR to a folder of yours, outside the repository.",
      cause,
    });
  }
}

export async function checkGit(repo: string): Promise<Verdict> {
  const version = (await git(repo, ["--version"])).trim().replace(" version", "");
  return ok(`${version}, in ${repo}${await headCommit(repo) ? "" : " (no commit yet)"}`);
}

export async function checkIndex(repo: string): Promise<Verdict> {
  if (!await hasIndex(repo)) {
    return warning("This repository has not been indexed.", "Run `cra index` and `cra enrich`, or add --prepare.");
  }
  using knowledge = await KnowledgeBase.open(repo);
  const files = await knowledge.files();
  if (files.length === 0) {
    return warning("The index holds no file.", "Run `cra index --verbose` to see what it skips, and why.");
  }
  const definitions = files.reduce((sum, file) => sum + file.definitions, 0);
  const holdings = `${plural(files.length, "file")}, ${plural(definitions, "definition")}`;
  return await knowledge.isEnriched()
    ? ok(holdings)
    : warning(`${holdings}, not yet described.`, "Run `cra enrich`, or add --prepare.");
}
