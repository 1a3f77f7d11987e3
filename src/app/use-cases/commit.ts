// Showing and committing what a thread has changed.
import { ModelCalls } from "../../context/model-calls.ts";
import type { Settings } from "../../config/settings.ts";
import { ownFailure, StateError } from "../../core/errors.ts";
import { plainLine } from "../../exec/lines.ts";
import { commitPaths } from "../../git/commit.ts";
import { type Position, readPosition } from "../../git/position.ts";
import { tryGit } from "../../git/run.ts";
import { draftMessage, plainMessage } from "../../threads/commit-message.ts";
import { ThreadLog } from "../../threads/log.ts";
import { changesOf, type ThreadChanges, uncommitted } from "../../threads/uncommitted.ts";
import { obstacleIn } from "../../workspace/commit.ts";
import { lockCheckout } from "../../workspace/journal.ts";
import type { ProjectCall } from "../call.ts";
import { loggedRun } from "../logged-run.ts";
import { BUDGET_SETTINGS, MODEL_SETTINGS } from "../requests.ts";
import { budgetOf, readConfig, resolveSettings } from "../settings.ts";

export { uncommitted };

/** What would be committed, and where. */
export interface PendingCommit extends ThreadChanges {
  readonly position: Position;
  readonly plainMessage: string;
  /** Why git is in no state for a commit. */
  readonly obstacle?: string;
}

export type Draft = { readonly message: string } | { readonly failure: string };

const SUBJECTS_SHOWN = 5;

export async function pendingCommit({ repo }: ProjectCall, threadId: string | undefined): Promise<PendingCommit> {
  const changes = await changesOf(repo, threadId ? await new ThreadLog(repo, threadId).turns() : []);
  const [position, obstacle] = await Promise.all([readPosition(repo), obstacleIn(repo, undefined)]);
  return { ...changes, position, obstacle, plainMessage: plainMessage(changes) };
}

/** A model that cannot be reached is no error, since the plain message will do. */
export async function draftCommit(call: ProjectCall, pending: PendingCommit, given: Settings): Promise<Draft> {
  const draft = await askModel(call, pending, given).catch(ownFailure);
  return typeof draft === "string" ? { failure: draft } : draft;
}

/** Commits those files alone, with the user's hooks, if they and git are as they were. Returns the commit. */
export function commit(call: ProjectCall, pending: PendingCommit, message: string): Promise<string> {
  return loggedRun(call, { command: "commit", outcome: (commit: string) => ({ commit }) }, async (run) => {
    const refuse = (reason: string): StateError =>
      new StateError(`Nothing was committed: ${reason}`, { hint: "Mend that, and commit again." });
    using _lock = await lockCheckout(run);
    const obstacle = await obstacleIn(run.repo, pending.position);
    if (obstacle) throw refuse(obstacle);
    const { patch, files, untracked } = await uncommitted(run.repo, pending.files);
    if (patch !== pending.patch) throw refuse("the files have changed since they were shown.");
    const result = await commitPaths(run.repo, message, files, untracked);
    if (result.kind === "committed") return result.commit;
    throw refuse(`git or a hook refused.\n${result.reason.split("\n").map(plainLine).join("\n")}`);
  });
}

async function askModel(call: ProjectCall, pending: PendingCommit, given: Settings): Promise<Draft> {
  const config = await readConfig(call.repo);
  const request = { ...call.defaults, ...given };
  const settings = await resolveSettings(call, { request, config }, {
    uses: [...MODEL_SETTINGS, ...BUDGET_SETTINGS],
    required: ["model", ...BUDGET_SETTINGS],
  });
  const budget = budgetOf(config, settings);
  const log = await tryGit(call.repo, ["log", `--max-count=${SUBJECTS_SHOWN}`, "--no-merges", "--format=%s"]);
  const subjects = new TextDecoder().decode(log.stdout).split("\n").filter(Boolean);
  const described = { command: "commit", task: pending.plainMessage, config, settings, budget };
  return await loggedRun(call, described, async (run) => {
    using loan = await call.models.borrow(run, { models: [settings], budget, download: call.askUser.download });
    return await draftMessage(new ModelCalls(run, budget), loan.models[0], pending, subjects);
  });
}
