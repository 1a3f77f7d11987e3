import type { AskUser, ContextReview } from "../core/ask-user.ts";
import type { TaskContext } from "./task-context.ts";

const MAX_CANDIDATES = 10;

/** Lets the user change the context until they are content with it, where the front end wants that. */
export async function reviewContext(
  context: TaskContext,
  askUser: AskUser | undefined,
  setAside: ContextReview["setAside"],
): Promise<void> {
  let problems: readonly string[] = [];
  while (askUser?.reviewContext) {
    const answer = await askUser.reviewContext({ ...await describe(context), setAside, problems });
    if (answer.action === "continue") return;
    problems = await context.change(answer);
  }
}

async function describe(context: TaskContext): Promise<Omit<ContextReview, "setAside" | "problems">> {
  const { current: { files, decisions, ranking, used, isWeak, hasMap }, request: { budget } } = context;
  const pins = await context.pins();
  return {
    files: files.map(({ path, tier, tokens }) => ({
      path,
      tier,
      tokens,
      reason: decisions.findLast((decision) => decision.path === path)?.reason ?? "",
      pinned: pins.some((pin) => pin.path === path),
    })),
    candidates: ranking.filter(({ path }) => !files.some((file) => file.path === path)).slice(0, MAX_CANDIDATES)
      .map(({ path, reasons }) => ({ path, reason: reasons[0] ?? "" })),
    dropped: context.dropped,
    isWeak,
    hasMap,
    used,
    available: context.room,
    contextWindow: budget.maxTokens,
    reservedTokens: budget.reservedTokens,
  };
}
