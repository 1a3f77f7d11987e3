// The model at work on one question: what it is shown, and the tools with which it may look further.
import type { PreparedTask } from "../context/prepared-task.ts";
import { gapsSection, taskSection } from "../context/sections.ts";
import { type Opening, Window } from "../context/window.ts";
import { paragraphs } from "../core/prompt-text.ts";
import { newId, type RunContext } from "../core/run-context.ts";
import { REQUEST_FORM } from "../edits/parse/context-request.ts";
import { fitAsIs } from "../models/fit-prompt.ts";
import type { Reply } from "../models/types.ts";
import { withheldPaths } from "../secrets/withheld.ts";
import { ReadSite } from "../tools/read-site.ts";
import { stepOf } from "../tools/step.ts";
import { affordable, READING_TOOLS } from "../tools/tool-sets.ts";
import { MAX_CALLS_IN_A_REPLY, Toolbox } from "../tools/toolbox.ts";
import { listSources } from "../workspace/inventory.ts";
import { type NumberedFile, numberedFiles, showOverview } from "./shown-code.ts";
import type { AnswerStream } from "./stream.ts";
import type { AskOptions } from "./types.ts";

const NARROWING = { share: 0.75, times: 4 } as const;

export function instructions(hasTools: boolean, mayRequest: boolean): string {
  return paragraphs(
    "You answer a question about a repository, from its code. Be brief and exact, and answer in the question's " +
      "language. Cite the lines that you rely on as path:line. Say so if the code does not tell." +
      (hasTools ? " If the code shown is not enough, look further with the tools first." : ""),
    mayRequest && `If you need code that is not shown, answer with only this:\n${REQUEST_FORM}`,
  );
}

export class Inquiry {
  readonly #toolbox: Toolbox<ReadSite> | undefined;
  #window: Window;
  #files: NumberedFile[] = [];

  private constructor(
    private readonly run: RunContext,
    private readonly options: AskOptions,
    private readonly prepared: PreparedTask,
    readonly site: ReadSite,
    hasTools: boolean,
  ) {
    const tools = [
      ...READING_TOOLS,
      ...hasTools ? affordable(options.tools, options.budget.promptTokens, run.emit) : [],
    ];
    this.#toolbox = hasTools
      ? new Toolbox<ReadSite>(tools, site, options.budget.promptTokens, prepared.allowance.answer)
      : undefined;
    this.#window = this.#newWindow();
  }

  static async open(run: RunContext, options: AskOptions, prepared: PreparedTask, hasTools: boolean): Promise<Inquiry> {
    const { context } = prepared;
    const [{ paths }, isSecret] = await Promise.all([listSources(run.repo, run.signal), withheldPaths(run.repo)]);
    const isWithheld = (path: string): boolean => isSecret(path) || context.dropped.includes(path);
    const site = new ReadSite({ run, root: run.repo, paths, isWithheld, knowledge: () => context.knowledge() }, true);
    await showOverview(context, site.paths);
    const inquiry = new Inquiry(run, options, prepared, site, hasTools);
    await inquiry.refresh();
    return inquiry;
  }

  /** The model starts over from the context. Where that is too large with its line numbers, less is retrieved. */
  async refresh(): Promise<void> {
    const { context } = this.prepared;
    for (let left: number = NARROWING.times;; left--) {
      this.#files = await numberedFiles(context);
      const { prompt } = await this.#newWindow().next(() => this.#opening(true));
      if (prompt.files?.length === this.#files.length || left === 0) break;
      await context.narrow(Math.floor(context.current.used * NARROWING.share));
    }
    this.#window = this.#newWindow();
  }

  correct(text: string): void {
    this.prepared.context.remark(text);
    this.say(`The user adds: ${text}`);
    this.run.emit({ type: "agent.steered", text });
  }

  say(text: string): void {
    this.#window.say(text);
  }

  /** One reply. Its calls are made, unless it was to be the last. */
  async step(stream: AnswerStream, { isLast, mayRequest }: { isLast: boolean; mayRequest: boolean }): Promise<Reply> {
    const { options: { model, temperature = 0, seed }, prepared: { calls } } = this;
    const fitted = await this.#window.next(() => this.#opening(mayRequest));
    for (const { path, spans, text } of this.#files) {
      if (fitted.prompt.files?.some((file) => file.text === text)) {
        spans.forEach((span) => this.site.noteShown(path, span, Infinity));
      }
    }
    const callId = newId();
    stream.expect(callId);
    const reply = await calls.send(model, fitted, { purpose: "ask", callId, temperature, seed });
    const wanted = isLast ? [] : reply.toolCalls?.slice(0, MAX_CALLS_IN_A_REPLY) ?? [];
    this.#window.add(stepOf(reply, await this.#toolbox?.handleAll(wanted, callId) ?? []));
    return reply;
  }

  #opening(mayRequest: boolean): Opening {
    const { context, notesFor, recovery } = this.prepared;
    return {
      instructions: instructions(this.#toolbox !== undefined, mayRequest),
      notes: notesFor(),
      task: taskSection(context, "Question:"),
      files: this.#files,
      filesHeading: "Code:",
      preface: context.current.preface,
      tools: this.#toolbox?.specs,
      request: paragraphs(gapsSection(recovery.ledger.openGaps), "Answer the question."),
      standing: () => "",
    };
  }

  #newWindow(): Window {
    const { model, budget } = this.options;
    return new Window(budget, (prompt, limit) => fitAsIs(model, budget, prompt, limit), this.run.emit);
  }
}
