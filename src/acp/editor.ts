// The editor as one session sees it: what can be shown there, and asked.
import type {
  AgentContext,
  ClientCapabilities,
  PermissionOption,
  RequestPermissionRequest,
  SessionUpdate,
  ToolCall,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { messageOf, throwIfInterrupted } from "../core/errors.ts";
import { oneLine } from "../core/format.ts";
import { newId } from "../core/run-context.ts";
import { abandonOnAbort } from "../present/interruption.ts";
import { bold, type Text } from "../present/text.ts";
import { markdown } from "./markdown.ts";

export interface Peer {
  readonly client: AgentContext;
  readonly capabilities: ClientCapabilities;
}

export type CallChange = Omit<ToolCallUpdate, "toolCallId">;
export type Choices<Id extends string> = Readonly<Partial<Record<Id, Pick<PermissionOption, "name" | "kind">>>>;

type Voice = "user_message_chunk" | "agent_message_chunk" | "agent_thought_chunk";

export class Editor {
  readonly #unfinished = new Set<string>();
  /** What each voice was last saying in this prompt, and whether that ended its line. */
  readonly #passages = new Map<Voice, { key: string; endsLine: boolean }>();

  constructor(readonly sessionId: string, private readonly peer: Peer) {}

  /** Updates leave in order, and before any later answer. One for an editor that has gone is dropped. */
  update(update: SessionUpdate): void {
    this.peer.client.notify("session/update", { sessionId: this.sessionId, update }).catch(() => {});
  }

  /** Pieces with the same `key` run on. Editors join all others too, so those get an empty line before them. */
  stream(voice: Voice, text: string, key: string = newId()): void {
    if (text === "") return;
    const last = this.#passages.get(voice);
    const gap = !last || last.key === key ? "" : last.endsLine ? "\n" : "\n\n";
    this.#passages.set(voice, { key, endsLine: text.endsWith("\n") });
    this.update({ sessionUpdate: voice, content: { type: "text", text: gap + text } });
  }

  say(...lines: readonly Text[]): void {
    this.stream("agent_message_chunk", markdown(lines));
  }

  warn(message: string): void {
    this.say([bold("Warning:"), ` ${message}`]);
  }

  /** Returns its id. */
  startCall({ toolCallId = newId(), status = "in_progress", ...call }: Partial<ToolCall> & { title: string }): string {
    if (status === "pending" || status === "in_progress") this.#unfinished.add(toolCallId);
    this.update({ sessionUpdate: "tool_call", toolCallId, status, ...call });
    return toolCallId;
  }

  updateCall(toolCallId: string | undefined, change: CallChange): void {
    if (toolCallId === undefined || !this.#unfinished.has(toolCallId)) return;
    if (change.status === "completed" || change.status === "failed") this.#unfinished.delete(toolCallId);
    this.update({ sessionUpdate: "tool_call_update", toolCallId, ...change });
  }

  /** Leaves no call spinning. */
  endTurn(): void {
    for (const id of this.#unfinished) this.updateCall(id, { status: "failed" });
    this.#passages.clear();
  }

  /** Undefined where the editor gives none of the choices, which allows nothing. It may also cancel the `prompt`. */
  async choose<Id extends string>(
    toolCall: ToolCallUpdate,
    choices: Choices<Id>,
    prompt: AbortController,
  ): Promise<Id | undefined> {
    const { signal } = prompt;
    throwIfInterrupted(signal);
    const ids = (Object.keys(choices) as Id[]).filter((id) => choices[id]);
    const options = ids.map((optionId) => ({ optionId, ...choices[optionId]! }));
    const params: RequestPermissionRequest = { sessionId: this.sessionId, toolCall, options };
    const asking = this.peer.client.request("session/request_permission", params, { cancellationSignal: signal });
    const outcome = (await this.#answerTo(asking, signal))?.outcome;
    if (outcome?.outcome === "cancelled") prompt.abort();
    throwIfInterrupted(signal);
    return ids.find((id) => outcome?.outcome === "selected" && outcome.optionId === id);
  }

  get takesText(): boolean {
    return !!this.peer.capabilities.elicitation?.form;
  }

  /** "" where the user or the editor gives none. */
  async text(message: string, title: string, signal: AbortSignal): Promise<string> {
    if (!this.takesText) return "";
    const asking = this.peer.client.request("elicitation/create", {
      sessionId: this.sessionId,
      mode: "form",
      message,
      requestedSchema: { type: "object", properties: { text: { type: "string", title } } },
    }, { cancellationSignal: signal });
    const { action, content } = Object(await this.#answerTo(asking, signal));
    return action === "accept" && typeof content?.text === "string" ? content.text.trim() : "";
  }

  /** Not every editor answers once it has cancelled. */
  #answerTo<Answer>(asking: Promise<Answer>, signal: AbortSignal): Promise<Answer | undefined> {
    return abandonOnAbort(asking, signal).catch((error) => {
      throwIfInterrupted(signal);
      this.warn(`The editor could not ask you, which counts as no: ${oneLine(messageOf(error), 200)}`);
      return undefined;
    });
  }
}
