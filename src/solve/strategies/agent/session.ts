// One agent at work: its copy, its window, and what happens in a step.
import { Window } from "../../../context/window.ts";
import { gapsSection } from "../../../context/sections.ts";
import { throwIfInterrupted } from "../../../core/errors.ts";
import { paragraphs, section } from "../../../core/prompt-text.ts";
import { newId } from "../../../core/run-context.ts";
import type { Reply } from "../../../models/types.ts";
import { withheldPaths } from "../../../secrets/withheld.ts";
import { relativeName } from "../../../tools/locate.ts";
import { affordable, ALL_TOOLS } from "../../../tools/tool-sets.ts";
import { prepareSearch } from "../../../tools/search/search.ts";
import { stepOf } from "../../../tools/step.ts";
import { type Handled, MAX_CALLS_IN_A_REPLY, Toolbox } from "../../../tools/toolbox.ts";
import { WorkingCopy } from "../../../tools/working-copy.ts";
import type { FileChange } from "../../../workspace/file-change.ts";
import { formatPatch } from "../../../workspace/patch.ts";
import { describeFailure } from "../failure-report.ts";
import type { Attempt } from "../strategy.ts";
import { Circles } from "./circles.ts";
import { CUT_OFF, instructionsFor, MAY_END, requestFor, testCommandOf } from "./instructions.ts";
import { Standing } from "./standing.ts";

/** Long enough for the first request to leave, since copying holds up the event loop. */
const COPY_DELAY_MS = 200;

export class Session implements AsyncDisposable {
  readonly window: Window;
  readonly standing: Standing;
  readonly circles: Circles = new Circles();
  readonly #toolbox: Toolbox<WorkingCopy>;
  #reported: readonly FileChange[];
  /** What the user has added since `attempt` was made. */
  #corrections: string[] = [];
  #gaps = "";
  /** The project's notes that the window holds. */
  #notes = "";
  /** The files of the latest calls that named any. */
  #visited: readonly string[] = [];
  #readying: Promise<unknown> | undefined;

  private constructor(
    private attempt: Attempt,
    readonly copy: WorkingCopy,
    private readonly request: string,
    /** How many candidates came before this one. */
    private readonly predecessors: number,
  ) {
    const { model, run, allowance, means } = attempt;
    this.window = new Window(model.budget, (prompt, limit) => model.fitAsIs(prompt, limit), run.emit);
    this.standing = new Standing(model.budget.promptTokens);
    this.#toolbox = new Toolbox<WorkingCopy>(
      [...ALL_TOOLS, ...affordable(means.tools, model.budget.promptTokens, run.emit)],
      copy,
      model.budget.promptTokens,
      allowance.answer,
    );
    this.#reported = copy.changes;
  }

  static async open(given: Attempt, predecessors: number): Promise<Session> {
    const { run, scope, means, inquiry, allowance, history } = given;
    await inquiry.narrow(allowance.agentSources);
    const attempt = { ...given, context: inquiry.current };
    const isSecret = await withheldPaths(run.repo);
    const copy = new WorkingCopy({
      ...means,
      run,
      scope,
      testCommand: testCommandOf(attempt),
      isWithheld: (path) => isSecret(path) || inquiry.dropped.includes(path),
      knowledge: () => inquiry.knowledge(),
    });
    const session = new Session(attempt, copy, await requestFor(attempt), predecessors);
    session.standing.testsSaid(await describeFailure(attempt, { last: predecessors ? undefined : history.at(-1) }));
    return session;
  }

  /** Tells the model what the user and recovery have added since the last attempt or request. */
  resume(attempt: Attempt): void {
    const known = new Set([this.attempt.task, ...this.#corrections.map((text) => `- ${text}`)].join("\n").split("\n"));
    const added = attempt.task.split("\n").filter((line) => !known.has(line)).join("\n");
    const earlier = new Set(this.attempt.context.files.map(({ text }) => text));
    const files = attempt.context.files.filter(({ path, text }) => !earlier.has(text) && !this.copy.changed.has(path));
    const gaps = gapsSection(attempt.model.gaps);
    const code = section("More code that may matter:", files.map(({ text }) => text).join("\n"));
    this.window.say(paragraphs(code, gaps !== this.#gaps && gaps, added));
    [this.attempt, this.#corrections, this.#gaps] = [attempt, [], gaps];
  }

  correct(text: string): void {
    this.attempt.inquiry.remark(text);
    this.#corrections.push(text);
    this.window.say(`The user adds: ${text}`);
    this.circles.forgive();
    this.attempt.run.emit({ type: "agent.steered", text });
  }

  /** One reply, and its calls. */
  async step(mustCall: boolean): Promise<Reply> {
    const { model, run, size } = this.attempt;
    const prompt = await this.window.next(() => ({
      instructions: instructionsFor(this.attempt),
      notes: this.#notes = this.attempt.notesFor([
        ...this.copy.changed,
        ...this.attempt.planned ?? [],
        ...this.#visited,
      ]),
      task: paragraphs(this.attempt.task, ...this.#corrections.map((text) => `The user adds: ${text}`)),
      files: this.attempt.context.files,
      filesHeading: "Code that may matter, as it was at the start:",
      preface: this.attempt.context.preface,
      tools: this.#toolbox.specs,
      request: this.request,
      standing: (scale) => this.standing.text(scale),
    }));
    const [callId, retries] = [newId(), this.predecessors + this.circles.depth];
    const copying = setTimeout(() => this.#getReady(), COPY_DELAY_MS);
    // A tiny model's later calls in a reply rest on answers that it has made up.
    const oneCall = size === "tiny";
    const reply = await model.send(prompt, { purpose: "agent", callId, retries, mustCall, oneCall })
      .finally(() => clearTimeout(copying));
    const calls = reply.toolCalls?.slice(0, MAX_CALLS_IN_A_REPLY) ?? [];
    const handled = await this.#toolbox.handleAll(calls, callId, (one) => this.#note(one));
    this.circles.noteStep(handled);
    this.window.add(stepOf(reply, handled));
    this.#addNotes(handled);
    if (calls.length < (reply.toolCalls?.length ?? 0)) {
      this.window.say(`Only your first ${calls.length} calls were made.`);
    }
    if (reply.finish === "cut_off") this.window.say(CUT_OFF);
    throwIfInterrupted(run.signal);
    return reply;
  }

  /** Tells the screens and the window's memory, if the files have changed. */
  reportFiles(): void {
    const { changes } = this.copy;
    if (changes === this.#reported) return;
    this.#reported = changes;
    const visible = changes.filter(({ path }) => !this.copy.isWithheld(path));
    const patch = formatPatch(this.attempt.scope.root, visible);
    this.circles.filesAre(changes);
    this.standing.filesAre(visible, patch);
    this.attempt.run.emit({ type: "agent.edited", files: visible.map(({ path }) => path), patch });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#readying;
    await this.copy[Symbol.asyncDispose]();
  }

  /** While the model writes. A failure shows again once a tool needs the same. */
  #getReady(): void {
    this.#readying ??= Promise.allSettled([this.copy.open(), prepareSearch(this.copy)]);
  }

  /** A folder's notes come when the model first reads or changes a file in it. */
  #addNotes(handled: readonly Handled[]): void {
    const { projectNotes, allowance } = this.attempt;
    const named = handled.flatMap(({ status, given: { file_path } }) =>
      status === "done" && typeof file_path === "string" ? relativeName(file_path, this.copy) : []
    );
    if (named.length > 0) this.#visited = named;
    const fresh = projectNotes.beyond(this.#notes, [...named, ...this.copy.changed], allowance.notes);
    this.#notes += `\n${fresh}`;
    if (fresh) this.window.say(section("More project notes:", fresh));
  }

  #note(handled: Handled): Handled {
    const isStale = this.circles.isStale(handled);
    const hasEdited = this.copy.changes !== this.#reported;
    this.reportFiles();
    this.standing.note(handled, testCommandOf(this.attempt));
    if (!isStale) {
      return hasEdited && this.attempt.size === "tiny" ? { ...handled, text: `${handled.text}\n${MAY_END}` } : handled;
    }
    const isInView = handled.status === "done" && this.window.shows(handled.text);
    const warning =
      `You are repeating yourself: you already made this same call${isInView ? ", and its answer is above" : ""}. ` +
      "Do something else, or reply without a call if the task is done.";
    return { ...handled, text: paragraphs(!isInView && handled.text, warning) };
  }
}
