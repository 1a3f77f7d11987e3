// What a prompt that shows the whole context says of the test that is to come with the fix.
import { fenced, paragraphs, section } from "../../../core/prompt-text.ts";
import { isTestPath } from "../../../core/path-kinds.ts";
import { isCode, languageOf } from "../../../languages/registry.ts";
import type { RetrievalResult } from "../../../retrieval/types.ts";
import type { Attempt } from "../strategy.ts";
import { excerptOf } from "./test-file.ts";
import { findTestPlace, type Subject, wantsTest } from "./test-place.ts";

export interface TestOrder {
  /** The part of a test file that shows how and where. */
  readonly shown: string;
  readonly demand: string;
}

const DEMAND = "Also write a test that fails without your change and passes with it.";

export async function orderTest(attempt: Attempt): Promise<TestOrder | undefined> {
  if (!wantsTest(attempt)) return undefined;
  const subject = likeliestSubject(attempt.context);
  const place = subject && await findTestPlace(attempt, subject);
  const runBy = `It is run by: ${attempt.scope.testCommand}`;
  if (!place) return { shown: "", demand: `${DEMAND} ${runBy}` };
  const { path, isNew, pattern } = place;
  const excerpt = pattern && fenced(excerptOf(pattern.source, pattern.test, attempt.allowance.test), languageOf(path));
  const where = isNew
    ? `Put it in the new file ${path}.`
    : `Add it to ${path}, above the test shown, with any import that it needs.`;
  return {
    shown: paragraphs(excerpt && section(`The imports and one test of ${pattern.source.path}:`, excerpt)),
    demand: [DEMAND, where, ...pattern ? [] : [runBy]].join(" "),
  };
}

function likeliestSubject({ files }: RetrievalResult): Subject | undefined {
  const code = files.filter(({ path }) => isCode(languageOf(path)) && !isTestPath(path));
  const [likeliest] = code.flatMap(({ path, definitions }) =>
    definitions.map((definition) => ({ path, ...definition }))
  )
    .sort((a, b) => b.score - a.score);
  return likeliest ?? code[0];
}
