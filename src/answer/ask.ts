// Answers a question from the code. It changes nothing and runs nothing.
import { canUseTools } from "../context/model-size.ts";
import { type PreparedTask, prepareTask, sizedForTools, sizePrompts } from "../context/prepared-task.ts";
import { ANSWER_HINT } from "../context/recovery/escalation.ts";
import type { Emit } from "../core/events.ts";
import type { Escalation } from "../core/recovery-events.ts";
import type { RunContext } from "../core/run-context.ts";
import { findContextRequest } from "../edits/parse/context-request.ts";
import type { Reply } from "../models/types.ts";
import type { RefinementRequest } from "../retrieval/types.ts";
import { citationsIn } from "./citations.ts";
import { Inquiry, instructions } from "./inquiry.ts";
import { isAboutTheWhole } from "./shown-code.ts";
import { AnswerStream } from "./stream.ts";
import type { AskOptions, AskResult } from "./types.ts";

type Ending = { readonly steps: number; readonly reply?: Reply; readonly escalation?: Escalation };

const DEFAULTS = { maxSteps: 12, maxRefinementLoops: 2 } as const;
/** Line numbers take the rest. */
const CODE_SHARE = 0.7;
/** A model that is given more reads longer than it takes to look things up. */
const MAX_SOURCE_TOKENS = 12_000;
const ANSWER_NOW = "There is no more to see. Answer now, in words, from what you have been shown.";
const NEXT_STEPS: Readonly<Record<AskResult["status"], string | null>> = {
  answered: null,
  cut_off: "The answer was cut off: raise --reserved-tokens, or ask for less.",
  unanswered: "The model gave no answer: name the code in the question, or try a larger model.",
  needs_input: ANSWER_HINT,
};

export async function ask(whole: RunContext, options: AskOptions): Promise<AskResult> {
  const stream = new AnswerStream(whole.emit);
  const emit: Emit = (event) => {
    whole.emit(event);
    stream.hear(event);
  };
  const run: RunContext = { ...whole, emit };
  const { mode = "auto", model, budget, task } = options;
  const hasTools = mode === "agent" || (mode === "auto" && canUseTools(model, budget, task));
  const plain = await sizePrompts(run, options, instructions(hasTools, true));
  const { allowance, ...sizing } = hasTools ? sizedForTools(plain) : plain;
  const sources = Math.floor(Math.min(allowance.sources, MAX_SOURCE_TOKENS) * CODE_SHARE);
  const question = { ...options, isAboutTheWhole: isAboutTheWhole(task) };
  await using prepared = await prepareTask(run, question, { ...sizing, allowance: { ...allowance, sources } });
  const inquiry = await Inquiry.open(run, options, prepared, hasTools);
  const { steps, reply, escalation } = await converse(run, options, prepared, inquiry, stream);

  const answer = reply?.text.trim() ?? "";
  if (answer) stream.end(answer);
  const shown = Array.from(inquiry.site.shown, ([path, { spans }]) => ({ path, spans }));
  const citations = citationsIn(answer, shown, inquiry.site.paths);
  const isCited = ({ path }: { path: string }): number => Number(citations.some((one) => one.path === path));
  const status = escalation
    ? "needs_input"
    : reply?.finish === "cut_off"
    ? "cut_off"
    : answer
    ? "answered"
    : "unanswered";
  return {
    task_id: run.taskId,
    status,
    answer,
    sources: shown.sort((a, b) => isCited(b) - isCited(a)),
    citations,
    steps,
    tokens: prepared.calls.usage,
    questions: escalation?.questions ?? [],
    escalation: escalation ?? null,
    next_step: NEXT_STEPS[status],
  };
}

async function converse(
  run: RunContext,
  options: AskOptions,
  prepared: PreparedTask,
  inquiry: Inquiry,
  stream: AnswerStream,
): Promise<Ending> {
  const { maxSteps = DEFAULTS.maxSteps, maxRefinementLoops = DEFAULTS.maxRefinementLoops } = options;
  const made = new Set<string>();
  let [loops, isLast] = [0, false];
  for (let steps = 1;; steps++) {
    for (const text of options.steps?.takeCorrections() ?? []) inquiry.correct(text);
    isLast ||= steps >= maxSteps;
    if (isLast && steps > 1) inquiry.say(ANSWER_NOW);
    // A tiny model asks for more even with the right code before it.
    const reply = await inquiry.step(stream, { isLast, mayRequest: prepared.size !== "tiny" && !isLast });
    const calls = reply.toolCalls?.map((call) => JSON.stringify([call.name, call.arguments])) ?? [];
    const request = findContextRequest(reply.text);
    if (calls.length === 0 && !request) return { steps, reply };
    if (isLast) return { steps };
    isLast = calls.length > 0 && calls.every((call) => made.has(call));
    for (const call of calls) made.add(call);
    if (!request) continue;
    const met = await meet(run, prepared, request, loops < maxRefinementLoops ? ++loops : undefined);
    if (met === "retry") await inquiry.refresh();
    else if (met === "continue") isLast = true;
    else return { steps, escalation: met === "stop" ? undefined : met };
  }
}

/** As `solve` does: from the repository, or else from the user. `loop` is absent once the loops are used up. */
async function meet(
  run: RunContext,
  { context, recovery }: PreparedTask,
  request: RefinementRequest,
  loop: number | undefined,
): Promise<"retry" | "continue" | "stop" | Escalation> {
  await context.session.put("refinement_request", request);
  const missing = [...request.missing_files, ...request.missing_symbols, ...request.missing_tests];
  if (loop) run.emit({ type: "refinement.requested", loop, reason: request.reason, missing });
  const recovered = await recovery.recover("refinement", loop !== undefined);
  if (recovered.kind !== "escalate") return recovered.kind === "retry" ? "retry" : "continue";
  const settled = await recovery.escalate("refinement", recovered.escalation);
  return settled === "unanswered" ? recovered.escalation : settled;
}
