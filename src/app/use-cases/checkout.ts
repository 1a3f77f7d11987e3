// What a conversation does in the user's checkout between its turns. Each part is loaded when it is first called.
import type { Settings } from "../../config/settings.ts";
import type { Uncommitted } from "../../threads/uncommitted.ts";
import type { ProjectCall, ScreenCall } from "../call.ts";
import { limitsOf } from "../settings.ts";
import type { KeptPatch } from "./apply.ts";
import type { Draft, PendingCommit } from "./commit.ts";
import type { CommandResult } from "./run-command.ts";

export class Checkout {
  constructor(private readonly begin: (call: ScreenCall | undefined) => Promise<ProjectCall>) {}

  /** Makes the first private copy, so that no task has to wait for it. */
  async prepareCopy(call?: ScreenCall): Promise<void> {
    const { repo, signal, onEvent } = await this.begin(call);
    const run = { repo, signal, emit: onEvent, taskId: crypto.randomUUID(), limits: limitsOf() };
    await (await import("../../workspace/copy.ts")).prepareCopy(run);
  }

  /** Loads what any kind of turn needs, so that a later one does not wait for it. */
  async preload(): Promise<void> {
    await import("./ask.ts");
    await import("./solve.ts");
  }

  /** All that differs from HEAD. */
  async uncommitted(call?: ScreenCall): Promise<Uncommitted> {
    return await (await import("./commit.ts")).uncommitted((await this.begin(call)).repo);
  }

  /** The part of that in the files which this thread has changed. */
  async pendingCommit(threadId: string | undefined, call?: ScreenCall): Promise<PendingCommit> {
    return await (await import("./commit.ts")).pendingCommit(await this.begin(call), threadId);
  }

  async draftCommit(pending: PendingCommit, settings: Settings, call?: ScreenCall): Promise<Draft> {
    return await (await import("./commit.ts")).draftCommit(await this.begin(call), pending, settings);
  }

  async commit(pending: PendingCommit, message: string, call?: ScreenCall): Promise<string> {
    return await (await import("./commit.ts")).commit(await this.begin(call), pending, message);
  }

  async keptPatch(threadId: string | undefined, runId?: string, call?: ScreenCall): Promise<KeptPatch> {
    return await (await import("./apply.ts")).keptPatch(await this.begin(call), threadId, runId);
  }

  /** The thread must be open. */
  async apply(kept: KeptPatch, threadId: string, call?: ScreenCall): Promise<void> {
    await (await import("./apply.ts")).applyKept(await this.begin(call), kept, threadId);
  }

  async run(command: string, onLine: (line: string) => void, call?: ScreenCall): Promise<CommandResult> {
    return await (await import("./run-command.ts")).runCommand(await this.begin(call), command, onLine);
  }
}
