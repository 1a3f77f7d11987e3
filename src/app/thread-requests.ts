// What a thread takes. Keys are the names of flags, and are never renamed.
import { SWITCH, TEXT } from "../config/values.ts";
import type { Attachment } from "../context/conversation.ts";
import type { FilledIn, Form, Options, OptionValues } from "./form.ts";
import { BUDGET_SETTINGS, MODEL_SETTINGS, PLAN, RETRIEVE, type SolveRequest, type TaskSource } from "./requests.ts";

export const THREAD_OPTIONS = {
  continue: { type: SWITCH, help: "take up the latest thread in this repository" },
  resume: { type: TEXT, placeholder: "ID", help: "take up this thread; `cra runs` shows them" },
} as const satisfies Options;

export type ThreadOptions = OptionValues<typeof THREAD_OPTIONS>;

export const ASK = {
  options: { ...RETRIEVE.options, answer: PLAN.options.answer },
  settings: [...MODEL_SETTINGS, ...BUDGET_SETTINGS, "stages", "max_refinement_loops", "mode", "max_steps"],
  fields: ["kind", "question", "task"],
} as const satisfies Form;

/** `task` is another name for `question`. */
export type AskRequest =
  & FilledIn<typeof ASK>
  & { readonly kind: "ask" }
  & ({ readonly question: TaskSource; readonly task?: never } | {
    readonly task: TaskSource;
    readonly question?: never;
  });

/** What any request to a thread may add. A choice of thread counts only until the thread has been used. */
export interface TurnOptions extends ThreadOptions {
  /** Shown to the model before the task, and cut in the middle if they are long. */
  readonly attachments?: readonly Attachment[];
}

export type TurnRequest = (SolveRequest | AskRequest) & TurnOptions;
