import { stalenessSection } from "../../../context/sections.ts";
import { paragraphs } from "../../../core/prompt-text.ts";
import { SEARCH_REPLACE_INSTRUCTIONS } from "../../../edits/from-blocks.ts";
import { editOutcome } from "../../../edits/outcome.ts";
import { REQUEST_FORM } from "../../../edits/parse/context-request.ts";
import { describeFailure } from "../failure-report.ts";
import { applyAnswer, readAnswer } from "../files/answer.ts";
import { orderTest } from "../own-test/test-section.ts";
import { type Attempt, type Proposal, type Strategy, withoutAnswer } from "../strategy.ts";

const KEEP_TESTS = " You may add tests, but do not change those that exist.";

export const SEARCH_REPLACE: string = paragraphs(
  `You change a repository's code to do a task. Make the smallest change that does it.${KEEP_TESTS}`,
  SEARCH_REPLACE_INSTRUCTIONS,
  `If you need code that is not shown, answer with only this:\n${REQUEST_FORM}`,
);

/** One call that shows the whole context and asks for SEARCH/REPLACE blocks. */
export function createStrategy(): Strategy {
  return { propose };
}

async function propose(attempt: Attempt): Promise<Proposal> {
  const { model, context, scope, history } = attempt;
  const test = await orderTest(attempt);
  const prompt = await model.fit({
    parts: {
      instructions: scope.allowTestEdits ? SEARCH_REPLACE.replace(KEEP_TESTS, "") : SEARCH_REPLACE,
      project_notes: attempt.notes,
      task: attempt.task,
      sources: context.context,
      staleness_notes: stalenessSection(context),
      previous_attempt: await describeFailure(attempt, { last: history.at(-1) }),
    },
    subject: test?.shown,
    request: test ? `Write the edits. ${test.demand}` : "Write the edits.",
  });
  const retries = history.filter(({ format }) => format === "search-replace").length;
  const reply = await model.send(prompt, { purpose: "solve", retries });
  return {
    outcome: withoutAnswer(reply) ??
      await editOutcome(scope, (draft) => applyAnswer(draft, readAnswer(reply.text, scope))),
  };
}
