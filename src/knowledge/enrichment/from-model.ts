// A model's summaries go to raw, and only to raw: they reach curated through promote.ts.
import { throwIfInterrupted, UsageError } from "../../core/errors.ts";
import type { EnrichSummary } from "../../core/events.ts";
import type { BudgetConfig } from "../../core/limits.ts";
import type { RunContext } from "../../core/run-context.ts";
import { truncateToTokens } from "../../core/tokens.ts";
import { Turns } from "../../core/turns.ts";
import { isCode, languageOf } from "../../languages/registry.ts";
import { fitFirst, type Prompt } from "../../models/fit-prompt.ts";
import type { Message, Model } from "../../models/types.ts";
import { getConnection } from "../../store/connection.ts";
import { hashOfKey } from "../content.ts";
import { KnowledgeBase } from "../knowledge-base.ts";
import { oldestFreshTime } from "../metadata.ts";
import type { SourceFile } from "../source-file.ts";
import { parseSummary, readSummaries, SUMMARY_SCHEMA } from "./summaries.ts";

export interface ModelEnrichment {
  readonly model: Model;
  readonly budget: BudgetConfig;
  /** How many requests run at once. */
  readonly concurrency: number;
}

const MAX_FILE_TOKENS = 2_000;
const MAX_REPLY_TOKENS = 400;
const INSTRUCTIONS = `Describe the source file for a code search index. Answer with one JSON object:
"purpose": one sentence on what the file is for;
"domain": the area of the product, in a word or two;
"concepts": up to eight topics, as a user of the product would call them;
"public_surface": up to eight names that the file defines for others to use, spelt exactly.`;

/** Summarises every code file that raw has no fresh, usable summary of from this model. */
export async function summariseFiles(
  run: RunContext,
  { model, budget, concurrency }: ModelEnrichment,
): Promise<Pick<EnrichSummary, "generated" | "resumed" | "failed">> {
  using knowledge = await KnowledgeBase.open(run.repo);
  using raw = await getConnection("raw", run);
  const oldest = oldestFreshTime(run.limits.default_ttl_days);
  const finished = new Set(
    (await readSummaries(raw))
      .filter((summary) => summary.model === model.name && summary.generatedAt >= oldest && parseSummary(summary.reply))
      .map(({ path, hash }) => `${path}\0${hash}`),
  );
  const codeFiles = (await knowledge.files()).filter(({ path, tokens }) => isCode(languageOf(path)) && tokens > 0);
  const waiting = codeFiles.filter(({ path, key }) => !finished.has(`${path}\0${hashOfKey(key)}`)).reverse();
  const total = waiting.length;
  const counts = { generated: 0, resumed: codeFiles.length - total, failed: 0 };
  const started = performance.now();
  const writes = new Turns();

  async function summarise(path: string): Promise<boolean> {
    const [source] = await knowledge.sources([path]);
    if (!source) return false;
    const { text } = await model.generate({
      purpose: "enrich",
      messages: await promptFor(source, model, budget),
      maxTokens: Math.min(MAX_REPLY_TOKENS, budget.reservedTokens),
      schema: SUMMARY_SCHEMA,
    });
    const row = [run.taskId, new Date().toISOString(), path, source.hash, model.name, text];
    await writes.take(() =>
      raw.insert("INSERT INTO enrichments (task_id, at, path, content_hash, model, reply)", [row])
    );
    return parseSummary(text) !== undefined;
  }

  async function work(): Promise<void> {
    try {
      for (let file = waiting.pop(); file; file = waiting.pop()) {
        throwIfInterrupted(run.signal);
        counts[await summarise(file.path) ? "generated" : "failed"]++;
        const done = counts.generated + counts.failed;
        const remaining_ms = Math.round((performance.now() - started) / done * (total - done));
        run.emit({ type: "progress", label: "Summarising", done, total, unit: "files", remaining_ms });
      }
    } finally {
      waiting.length = 0;
    }
  }

  // After a failure, the requests that are under way still finish and are kept.
  const workers = Array.from({ length: Math.min(concurrency, total) }, work);
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return counts;
}

function* everShorterPrompts(source: SourceFile): Generator<Prompt> {
  for (let room = MAX_FILE_TOKENS; room >= 50; room = Math.floor(room * 0.7)) {
    yield { parts: { instructions: INSTRUCTIONS, task: source.path }, request: digest(source, room) };
  }
}

async function promptFor(source: SourceFile, model: Model, budget: BudgetConfig): Promise<readonly Message[]> {
  const fitted = await fitFirst(model, budget, everShorterPrompts(source));
  if (fitted) return fitted.messages;
  throw new UsageError(`A prompt of ${budget.promptTokens} tokens is too small to summarise a file.`, {
    hint: "Raise --context-window or lower --reserved-tokens.",
  });
}

/** The whole file if it fits, else its doc comment and signatures. */
function digest(source: SourceFile, room: number): string {
  const whole = source.lines.join("\n");
  const fitting = truncateToTokens(whole, room);
  if (fitting === whole || source.definitions.length === 0) return fitting;
  const signatures = source.definitions.map(({ signature, parent }) => parent < 0 ? signature : `  ${signature}`);
  return truncateToTokens([source.doc, ...signatures].join("\n"), room);
}
