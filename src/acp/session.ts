// One conversation in the editor: a thread, its mode, and the editor's MCP servers.
import type { ContentBlock, McpServer, SessionConfigOption, StopReason } from "@agentclientprotocol/sdk";
import { attachFiles } from "../app/attached-files.ts";
import type { Call } from "../app/call.ts";
import { intentOf } from "../app/intent.ts";
import type { Project } from "../app/project.ts";
import type { Thread } from "../app/thread.ts";
import { throwIfInterrupted } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import type { TurnKind } from "../core/thread-events.ts";
import { Turns } from "../core/turns.ts";
import { PlainLog } from "../present/plain-log.ts";
import type { Opening } from "../present/screen.ts";
import { undoLine } from "../present/solve-text.ts";
import type { Editor } from "./editor.ts";
import { tellAnswer, tellSolved } from "./endings.ts";
import { invalid } from "./errors.ts";
import type { Flags } from "./flags.ts";
import { replay, titleOf } from "./history.ts";
import type { McpServers } from "./mcp/servers.ts";
import { type Message, readMessage } from "./message.ts";
import { COMMANDS, type Mode, MODE_IDS, type ModeState, modeState } from "./modes.ts";
import { Narrator } from "./narrator.ts";
import { Questions } from "./questions.ts";

/** A question or a task, with all that the user has added to it. */
interface Work extends Pick<Message, "text" | "files" | "attachments"> {
  readonly kind: TurnKind;
  readonly answers: readonly string[];
}

const ABOUT_ATTACHED = "Explain this, from the repository's code:";

export class Session {
  readonly #turns = new Turns();
  readonly #prompts = new Set<AbortController>();
  #mode: Mode = "auto";
  #servers: McpServers | undefined;
  #cwd = "";
  /** Set where the user chose to answer its question in the next message. */
  #waiting: Work | undefined;

  constructor(
    readonly project: Project,
    private readonly thread: Thread,
    private readonly editor: Editor,
    private readonly opening: Opening,
    private readonly flags: Flags,
  ) {}

  get id(): string {
    return this.editor.sessionId;
  }

  /** Starts them in the place of any earlier ones, and does not wait for them to answer. */
  async useServers(servers: readonly McpServer[], cwd: string): Promise<void> {
    await this.#servers?.close();
    this.#cwd = cwd;
    this.#servers = servers.length > 0 ? new (await import("./mcp/servers.ts")).McpServers(servers, cwd) : undefined;
  }

  /** For the answer that opens it. The commands follow that, since an editor drops news of an unknown session. */
  introduce(): ModeState {
    setTimeout(() =>
      this.editor.update({ sessionUpdate: "available_commands_update", availableCommands: [...COMMANDS] })
    );
    return modeState(this.#mode);
  }

  /** An editor that loads a session has lost track of any prompt in it. */
  replay(): Promise<void> {
    this.cancel();
    return this.#turns.take(async () => replay(this.editor, (await this.thread.open()).turns));
  }

  setMode(id: string): SessionConfigOption[] {
    const mode = MODE_IDS.find((known) => known === id);
    if (!mode) throw invalid(`The modes are ${MODE_IDS.join(", ")}.`);
    const { configOptions } = modeState(this.#mode = mode);
    this.editor.update({ sessionUpdate: "current_mode_update", currentModeId: mode });
    this.editor.update({ sessionUpdate: "config_option_update", configOptions });
    return configOptions;
  }

  /** It starts once the prompts before it have ended. */
  prompt(blocks: readonly ContentBlock[], withdrawn: AbortSignal): Promise<StopReason> {
    const prompt = new AbortController();
    withdrawn.addEventListener("abort", () => prompt.abort());
    this.#prompts.add(prompt);
    return this.#turns.take(async () => {
      try {
        throwIfInterrupted(prompt.signal);
        const reason = await this.#respond(readMessage(blocks, this.project.repo, this.#cwd), prompt);
        return prompt.signal.aborted ? "cancelled" : reason;
      } catch (error) {
        if (prompt.signal.aborted) return "cancelled";
        throw error;
      } finally {
        this.#prompts.delete(prompt);
        this.editor.endTurn();
      }
    });
  }

  cancel(): void {
    for (const prompt of this.#prompts) prompt.abort();
  }

  async close(): Promise<void> {
    this.cancel();
    await Promise.all([this.#servers?.close(), this.#turns.take(() => Promise.resolve(this.thread.close()))]);
  }

  async #respond(message: Message, prompt: AbortController): Promise<StopReason> {
    const { editor, project, opening: { yes = false, verbose, stdio } } = this;
    for (const warning of message.warnings) editor.warn(warning);
    if (!message.text && !message.command) throw invalid("The prompt has no text, and no file.");
    const work = this.#workFor(message);
    const advice = adviceOn(message, work);
    if (advice) {
      editor.say(advice);
      return "end_turn";
    }
    this.#waiting = undefined;
    using narrator = new Narrator(editor, project.repo);
    const questions = new Questions(editor, narrator, project.repo, prompt);
    const log = verbose ? new PlainLog(stdio.err, { command: "acp", verbose }) : undefined;
    const onEvent: Emit = (event) => {
      log?.event(event);
      narrator.hear(event);
      if (event.type === "turn.started" && event.turn === 1) {
        editor.update({ sessionUpdate: "session_info_update", title: titleOf(work.text) });
      }
    };
    const call = { signal: prompt.signal, onEvent, askUser: questions.askUser(yes) };
    if (message.command === "undo") {
      editor.say(undoLine(await project.undo(call)));
      return "end_turn";
    }
    const reason = await this.#send(work, call, questions);
    if (questions.openQuestion) this.#waiting = work;
    return narrator.ranOutOfSteps ? "max_turn_requests" : reason;
  }

  #workFor({ command, typed, text, files, attachments }: Message): Work {
    const earlier = this.#waiting;
    if (earlier && !command && (earlier.kind === "ask" || this.#mode !== "ask")) {
      return {
        ...earlier,
        answers: [...earlier.answers, text],
        files: [...earlier.files, ...files],
        attachments: [...earlier.attachments, ...attachments],
      };
    }
    const chosen = command === "ask" || command === "solve" ? command : this.#mode;
    const kind = chosen !== "auto" ? chosen : typed ? intentOf(typed) : "ask";
    return { kind, text: typed ? text : `${ABOUT_ATTACHED} ${text}`, files, attachments, answers: [] };
  }

  async #send(work: Work, given: Call, questions: Questions): Promise<StopReason> {
    const { editor, thread } = this;
    const { file, attachments } = await attachFiles(this.project, work.files, given);
    const request = { task: work.text, answer: work.answers, file, attachments: [...attachments, ...work.attachments] };
    const call = { ...given, tools: await this.#servers?.tools(questions, (text) => editor.warn(text), given.signal) };
    return work.kind === "ask"
      ? tellAnswer(editor, await thread.send({ kind: "ask", ...request }, call), questions)
      : tellSolved(editor, await thread.send({ kind: "solve", ...this.flags, ...request }, call), questions);
  }
}

/** For a message that cannot be acted on. */
function adviceOn({ command, typed, text }: Message, { kind, answers }: Work): string | undefined {
  if (command === "undo") return text ? "/undo takes nothing more, so nothing was undone." : undefined;
  if (!command && /^\/\w+$/.test(typed)) {
    return `The commands are ${COMMANDS.map(({ name }) => `/${name}`).join(", ")}.`;
  }
  if (!typed && kind === "solve" && answers.length === 0) return "Say what to do.";
  return text ? undefined : "Say what you want to know.";
}
