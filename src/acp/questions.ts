// The engine's questions in one turn, as requests for permission.
import type { ToolCall, ToolCallContent } from "@agentclientprotocol/sdk";
import type { AskUser } from "../app/call.ts";
import type { EscalationAnswer, PatchAnswer, PatchReview } from "../core/ask-user.ts";
import { oneLine, size, some } from "../core/format.ts";
import type { Escalation } from "../core/recovery-events.ts";
import { askThrough } from "../present/questions.ts";
import { describeRecoveryEvent, questionLines } from "../present/recovery-text.ts";
import { HEADLINES } from "../present/solve-text.ts";
import { bold, printable } from "../present/text.ts";
import { showPatch } from "./diffs.ts";
import type { Choices, Editor } from "./editor.ts";
import { prose, verbatim } from "./markdown.ts";
import type { Narrator } from "./narrator.ts";

type Subject = Pick<ToolCall, "title" | "kind" | "content" | "locations">;

const MAX_OFFERED_FILES = 3;

export class Questions {
  /** The last patch that the user was shown. */
  review: { readonly toolCallId: string; readonly isKept: boolean; readonly isRejected: boolean } | undefined;
  /** What the user will answer in the next message. */
  openQuestion: Escalation | undefined;
  wasStopped = false;
  readonly #offeredFiles = new Set<string>();

  constructor(
    private readonly editor: Editor,
    private readonly narrator: Narrator,
    private readonly repo: string,
    private readonly prompt: AbortController,
  ) {}

  /** As on the command line, `yes` takes patches and downloads, and nothing that runs unconfined. */
  askUser(yes: boolean): AskUser {
    const { applyPatch, download } = askThrough(undefined, true);
    return {
      ...yes ? { applyPatch, download } : {
        reviewPatch: (review) => this.#reviewPatch(review),
        download: ({ description, bytes }) =>
          this.#confirm({ title: `Download ${description} (${size(bytes)})`, kind: "fetch" }, "Download"),
      },
      escalate: (escalation) => this.#escalate(escalation),
      trustConfig: ({ message }) =>
        this.#confirm(
          { title: "Use the repository's own config", kind: "other", content: verbatim(message) },
          "Use it, now and from now on",
        ),
      runCommand: ({ command, reason }) =>
        this.allowCall(`Run without a sandbox: ${command}`, [...verbatim(command, "sh"), ...prose(reason)]),
    };
  }

  /** Asks about the call of the model's that is under way. */
  async allowCall(title: string, content: ToolCallContent[]): Promise<boolean> {
    const shown = { title: printable(oneLine(title, 200)), content, status: "pending" } as const;
    const call = this.narrator.runningTool ?? { toolCallId: this.editor.startCall(shown) };
    this.editor.updateCall(call.toolCallId, shown);
    const choice = await this.editor.choose({ ...call, ...shown }, yesOrNo("Allow once"), this.prompt);
    if (choice === "allow") this.editor.updateCall(call.toolCallId, { status: "in_progress" });
    return choice === "allow";
  }

  async #confirm(subject: Subject, name: string): Promise<boolean> {
    const { toolCallId, choice } = await this.#put(subject, yesOrNo(name));
    this.editor.updateCall(toolCallId, { status: choice === "allow" ? "completed" : "failed" });
    return choice === "allow";
  }

  async #reviewPatch({ status, summary, proof = "", flags, files, patch }: PatchReview): Promise<PatchAnswer> {
    this.narrator.plan.enter("review");
    const { content, locations } = showPatch(this.repo, patch);
    const evidence = prose([bold(HEADLINES[status]), ` ${summary}`], ...flags.map((flag) => `  ${flag}`), proof);
    const { toolCallId, choice } = await this.#put(
      { title: `Apply the patch to ${some(files)}`, kind: "edit", content: [...content, ...evidence], locations },
      {
        apply: { name: "Apply", kind: "allow_once" },
        reject: { name: "Reject", kind: "reject_once" },
        keep: { name: "Keep as a patch file", kind: "reject_once" },
      },
    );
    this.review = { toolCallId, isKept: choice === "keep", isRejected: choice === "reject" };
    if (choice === "apply") return { action: "apply" };
    if (choice !== "reject") {
      this.editor.updateCall(toolCallId, { title: `Keep the patch for ${some(files)}` });
      return { action: "save" };
    }
    this.editor.updateCall(toolCallId, { status: "failed" });
    const question = "What should be different? With an answer, the model tries again.";
    return { action: "reject", remark: await this.editor.text(question, "Remark", this.prompt.signal) };
  }

  async #escalate(escalation: Escalation): Promise<EscalationAnswer> {
    const { message, questions, candidates } = escalation;
    // Each file is offered once, or an editor that allows everything would never get further.
    const files = candidates.filter((path) => !this.#offeredFiles.has(path)).slice(0, MAX_OFFERED_FILES);
    for (const path of files) this.#offeredFiles.add(path);
    const facts = describeRecoveryEvent({ type: "escalation.raised", trigger: "refinement", ...escalation }).slice(1);
    const { toolCallId, choice } = await this.#put(
      { title: message, kind: "other", content: prose(...questionLines(questions), ...facts) },
      {
        files: files.length > 0 ? { name: `Show it ${files.join(", ")}`, kind: "allow_once" } : undefined,
        continue: { name: "Continue anyway", kind: "allow_once" },
        answer: { name: this.editor.takesText ? "Answer" : "Answer in my next message", kind: "allow_once" },
        stop: { name: "Stop", kind: "reject_once" },
      },
    );
    this.editor.updateCall(toolCallId, { status: "completed" });
    if (choice === "files") return { action: "files", files };
    if (choice === "continue") return { action: "continue" };
    const text = choice === "answer" && await this.editor.text(questions.join("\n"), "Answer", this.prompt.signal);
    if (text) return { action: "answer", text };
    if (choice === "answer") this.openQuestion = escalation;
    this.wasStopped = true;
    return { action: "stop" };
  }

  async #put<Id extends string>(subject: Subject, choices: Choices<Id>): Promise<{ toolCallId: string; choice?: Id }> {
    const shown = { ...subject, title: printable(subject.title), status: "pending" } as const;
    const toolCallId = this.editor.startCall(shown);
    return { toolCallId, choice: await this.editor.choose({ toolCallId, ...shown }, choices, this.prompt) };
  }
}

function yesOrNo(name: string): Choices<"allow" | "reject"> {
  return { allow: { name, kind: "allow_once" }, reject: { name: "Reject", kind: "reject_once" } };
}
