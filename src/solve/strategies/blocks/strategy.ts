import { paragraphs, section } from "../../../core/prompt-text.ts";
import { editsFromReply, SEARCH_REPLACE_INSTRUCTIONS } from "../../../edits/from-blocks.ts";
import type { Brief, Proposal } from "../../attempt.ts";
import { describeFailure } from "../../failure.ts";
import { REQUEST_FORM } from "../../refinement.ts";

const KEEP_TESTS = " Leave the existing tests as they are.";

export const SEARCH_REPLACE: string = paragraphs(
  `You change a repository's code to do a task. Make the smallest change that does it.${KEEP_TESTS}`,
  SEARCH_REPLACE_INSTRUCTIONS,
  `If you need code that is not shown, answer with only this:\n${REQUEST_FORM}`,
);

/** One call that shows the whole context and asks for SEARCH/REPLACE blocks. */
export async function proposeBlocks(brief: Brief): Promise<Proposal> {
  const { conversation, context, scope, history } = brief;
  const prompt = await conversation.fit({
    parts: {
      instructions: scope.allowTestEdits ? SEARCH_REPLACE.replace(KEEP_TESTS, "") : SEARCH_REPLACE,
      project_notes: brief.notes,
      task: brief.task,
      sources: context.context,
      staleness_notes: section("Possibly out of date:", context.stalenessNotes.join("\n")),
      previous_attempt: await describeFailure(brief, { last: history.at(-1) }),
    },
    request: "Write the edits.",
  });
  const retries = history.filter(({ format }) => format === "search-replace").length;
  const reply = await conversation.send(prompt, { purpose: "solve", retries });
  return { outcome: reply.finish === "cut_off" ? { kind: "cut_off" } : await editsFromReply(reply.text, scope) };
}
