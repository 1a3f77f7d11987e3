import { gapsSection } from "../context/model-calls.ts";
import { paragraphs } from "../core/prompt-text.ts";
import type { RunContext } from "../core/run-context.ts";
import type { FittedPrompt, Prompt } from "../models/fit-prompt.ts";
import type { Reply } from "../models/types.ts";
import type { Briefing } from "./briefing.ts";
import { type Call, Conversation } from "./conversation.ts";
import type { SolveOptions } from "./types.ts";

/** Adds what recovery has to say to every prompt, whatever the edit format, and reports each prompt's budget. */
export class BriefedConversation extends Conversation {
  readonly #run: RunContext;
  readonly #briefing: Briefing;

  constructor(run: RunContext, options: SolveOptions, briefing: Briefing) {
    super(options);
    this.#run = run;
    this.#briefing = briefing;
  }

  override fit({ parts, ...prompt }: Prompt): Promise<FittedPrompt> {
    const { context: { current: { files } }, recovery } = this.#briefing;
    // The `function` format shows only definitions of code, and would lose a recovered document.
    const documents = files.filter(({ path, definitions, text }) =>
      recovery.ledger.files.includes(path) && definitions.every(({ kind }) => kind === "section") &&
      !parts.sources?.includes(text.trimEnd())
    );
    const sources = paragraphs(parts.sources, ...documents.map(({ text }) => text));
    return super.fit({
      ...prompt,
      files,
      parts: { ...parts, sources, open_gaps: gapsSection(recovery.ledger.openGaps) },
    });
  }

  override send(prompt: FittedPrompt, call: Call): Promise<Reply> {
    this.#run.emit({ type: "prompt.fitted", purpose: call.purpose, ...prompt.budget });
    return super.send(prompt, call);
  }
}
