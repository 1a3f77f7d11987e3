// What `ask`, `plan` and `solve` start from: the room in a prompt, the context, and the means to widen it.
import type { AskUser } from "../core/ask-user.ts";
import { paragraphs, section } from "../core/prompt-text.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Steps } from "../core/steps.ts";
import { countTokens } from "../core/tokens.ts";
import type { Model } from "../models/types.ts";
import { readRecentWork } from "../retrieval/hints/recent-work.ts";
import type { RetrievalRequest } from "../retrieval/types.ts";
import { allowanceFor, type TokenAllowance } from "./allowance.ts";
import { bothEnds, type Brought, preambleOf, showEarlierPlaces } from "./conversation.ts";
import { explainConcept } from "./explain.ts";
import { ModelCalls } from "./model-calls.ts";
import { type ModelSize, modelSize } from "./model-size.ts";
import { likelyTargets, ProjectNotes } from "./project-notes.ts";
import { Recovery } from "./recovery/recovery.ts";
import type { RecoverySettings } from "./recovery/types.ts";
import { reviewContext } from "./review.ts";
import { TaskContext } from "./task-context.ts";
import { warnOfNamedSecrets } from "./withheld.ts";

/** What `ask`, `plan` and `solve` all take. */
export interface TaskOptions extends
  Pick<
    RetrievalRequest,
    "task" | "budget" | "stages" | "files" | "symbols" | "exclude" | "executed" | "isAboutTheWhole"
  >,
  Brought {
  /** The user's answers to an earlier run's questions. */
  readonly answers?: readonly string[];
  /** Lent to the run, like the voters' models. */
  readonly model: Model;
  readonly voterModels?: readonly Model[];
  readonly temperature?: number;
  readonly seed?: number;
  readonly recovery?: RecoverySettings;
  readonly askUser?: AskUser;
  /** The run must come from its `attach`. */
  readonly steps?: Steps;
}

export interface PromptSizing {
  readonly size: ModelSize;
  readonly allowance: TokenAllowance;
  readonly instructionTokens: number;
  readonly projectNotes: ProjectNotes;
  /** The earlier turns and the attachments, cut to their room. */
  readonly preamble: string;
}

export interface PreparedTask extends PromptSizing, AsyncDisposable {
  readonly context: TaskContext;
  readonly recovery: Recovery;
  readonly calls: ModelCalls;
  /** The notes for these files and for the context as it is now, under their heading and within their allowance. */
  readonly notesFor: (paths?: readonly string[]) => string;
}

/** The most that the instructions and the descriptions of our tools take together. */
export const TOOL_INSTRUCTION_TOKENS: number = 900;

const ATTACHED_EVIDENCE_TOKENS = 2_000;

/** Throws if the task does not fit, which is best known before any test has run. */
export async function sizePrompts(run: RunContext, options: TaskOptions, instructions: string): Promise<PromptSizing> {
  const { task, answers = [], model, budget } = options;
  warnOfNamedSecrets(run, task);
  const size = modelSize(model);
  const projectNotes = await ProjectNotes.load(run);
  const { text: preamble, cut } = preambleOf(options, budget.promptTokens, size);
  for (const name of cut) {
    run.emit({ type: "warning", message: `${name} is too long for the window, so its middle is cut.` });
  }
  const answeredTask = paragraphs(preamble, section("Task:", task), ...answers);
  const allowance = allowanceFor(budget, size, { instructions, task: answeredTask, notes: projectNotes.all });
  return {
    size,
    allowance,
    instructionTokens: countTokens(instructions),
    projectNotes,
    preamble,
  };
}

/** For a model that will be given tools. */
export function sizedForTools({ allowance, ...sizing }: PromptSizing): PromptSizing {
  return {
    ...sizing,
    instructionTokens: TOOL_INSTRUCTION_TOKENS,
    allowance: { ...allowance, sources: allowance.agentSources },
  };
}

/** Retrieves, and lets the user review what came. `failure` is the output of failing tests. */
export async function prepareTask(
  run: RunContext,
  options: TaskOptions,
  sizing: PromptSizing,
  failure?: string,
): Promise<PreparedTask> {
  const { task, budget, stages, files, symbols, exclude, model, askUser } = options;
  const { size, allowance, instructionTokens, preamble } = sizing;
  const { answers, conversation, attachments = [], isAboutTheWhole } = options;
  const attached = attachments.map(({ text }) => bothEnds(text, ATTACHED_EVIDENCE_TOKENS));
  const evidence = [failure, ...attached].filter(Boolean).join("\n") || undefined;
  const calls = new ModelCalls(run, budget);
  const request = {
    task,
    budget,
    sourceTokens: allowance.sources,
    stages,
    files,
    symbols,
    exclude,
    isAboutTheWhole,
    model: calls.counting(model),
    evidence,
    executed: options.executed,
    recentWork: await readRecentWork(run),
    stopsEarly: true,
  };
  await using stack = new AsyncDisposableStack();
  const context = stack.use(
    await TaskContext.open(run, request, { answers, preamble, background: conversation?.background }),
  );
  if (conversation) await showEarlierPlaces(context, conversation);
  const setAside = { instructions: instructionTokens, task: countTokens(preamble + task), notes: allowance.notes };
  await reviewContext(context, askUser, setAside);
  // A tiny model's explanations mislead more than they help.
  const explain = size === "tiny" ? undefined : (concept: string) => explainConcept(calls, model, concept);
  const recovery = new Recovery(run, context, { ...options.recovery, askUser, explain });
  const notesFor = (paths: readonly string[] = []): string =>
    sizing.projectNotes.near([...paths, ...likelyTargets(context)], allowance.notes);
  const owned = stack.move();
  return { ...sizing, context, recovery, calls, notesFor, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
