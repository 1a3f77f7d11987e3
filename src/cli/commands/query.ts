import { didYouMean } from "../../config/suggest.ts";
import { SWITCH, wholeNumber } from "../../config/values.ts";
import { UsageError } from "../../core/errors.ts";
import { KnowledgeBase } from "../../knowledge/knowledge-base.ts";
import { prepareKnowledge } from "../../knowledge/prepare.ts";
import type { Command, Flags, Invocation, Outcome } from "../command.ts";
import { repositoryPath } from "../paths.ts";
import { type Question, QUESTIONS } from "../questions.ts";
import { loggedRun, openProject } from "../run.ts";

const FLAGS = {
  limit: { type: wholeNumber(1), placeholder: "N", help: "at most N results (default: 20 for search, else all)" },
  no_refresh: { type: SWITCH, help: "do not index the changed files first" },
} as const satisfies Flags;

const USAGE = Object.entries(QUESTIONS).map(([name, { takes }]) => takes ? `${name} ${takes}` : name).join(", ");

export const command: Command<typeof FLAGS> = {
  arguments: { "<question>": USAGE, "[subject...]": "the name, path or text to look up" },
  flags: FLAGS,
  examples: [
    "cra query symbol Cart.total",
    "cra query dependents shop/cart.py",
    'cra query search "rounding of tax" --format json',
  ],
  run: query,
};

async function query(invocation: Invocation<typeof FLAGS>): Promise<Outcome> {
  const { args: [name, ...words], flags } = invocation;
  const question = questionNamed(name, words);
  const project = await openProject(invocation);
  const subject = question.takes === "PATH" ? await repositoryPath(project.repo, words[0]) : words.join(" ");
  return await loggedRun(invocation, project, async (run) => {
    await prepareKnowledge(run, { prepare: false, refresh: !flags.no_refresh, needsMetadata: false });
    using knowledge = await KnowledgeBase.open(run.repo);
    const { json, lines } = await question.answer({ knowledge, subject, limit: flags.limit, limits: run.limits });
    if (lines.length === 0) invocation.reporter.note("Nothing found.");
    return { json: { query: name, ...json }, text: lines };
  });
}

function questionNamed(name: string, words: readonly string[]): Question {
  const hint = `Ask one of: ${USAGE}.`;
  if (!Object.hasOwn(QUESTIONS, name)) {
    throw new UsageError(`Unknown question '${name}'.${didYouMean(name, Object.keys(QUESTIONS))}`, { hint });
  }
  const { takes } = QUESTIONS[name];
  const fits = takes ? words.join("").trim() !== "" && (takes === "TEXT" || words.length === 1) : words.length === 0;
  if (!fits) throw new UsageError(`\`cra query ${name}\` takes ${takes ? `one ${takes}` : "nothing more"}.`, { hint });
  return QUESTIONS[name];
}
