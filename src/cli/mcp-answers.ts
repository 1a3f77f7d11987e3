// The work behind the tools of `cra mcp`: that of `cra retrieve --prepare` and `cra query`, each call a logged run.
import { loadConfig } from "../config/config-file.ts";
import { createBudget, DEFAULT_LIMITS } from "../core/limits.ts";
import type { RunContext } from "../core/run-context.ts";
import { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { prepareKnowledge } from "../knowledge/prepare.ts";
import type { Answer, Answerer, Call } from "../mcp/server.ts";
import type { RetrieveInput } from "../mcp/tools.ts";
import { render } from "../present/text.ts";
import { retrieve } from "../retrieval/retrieve.ts";
import type { Invocation } from "./command.ts";
import { repositoryPath, repositoryPaths } from "./paths.ts";
import { QUESTIONS } from "./questions.ts";
import { Reporter } from "./reporter.ts";
import { filesJson } from "./retrieval.ts";
import { loggedRun } from "./run.ts";

/** Every key of an answer may be put before the calling model, and the far end of a ranking is not worth its tokens. */
const RANKED = 10;

export function answererFor(invocation: Invocation, repo: string): Answerer {
  // Standard output belongs to the protocol, whatever --format says.
  const reporter = new Reporter(invocation.screen, "text");
  reporter.log = { command: "query", verbose: invocation.flags.verbose ?? false };

  async function fresh(task: string, call: Call, work: (run: RunContext) => Promise<Answer>): Promise<Answer> {
    const project = { repo, config: await loadConfig(repo), task };
    let answer: Answer;
    await loggedRun({ ...invocation, reporter, signal: call.signal }, project, async (logged) => {
      const run: RunContext = { ...logged, emit: (event) => [logged, call].forEach(({ emit }) => emit(event)) };
      await prepareKnowledge(run, { prepare: true, refresh: true });
      answer = await work(run);
      return { text: [] };
    });
    return answer!;
  }

  return {
    retrieve: (input, call) => fresh(input.task, call, (run) => retrieveContext(run, input)),
    query: ({ question, subject, limit }, call) =>
      fresh(`${question} ${subject}`.trim(), call, (run) => ask(run, question, subject, limit)),
  };
}

async function retrieveContext(run: RunContext, input: RetrieveInput): Promise<Answer> {
  // The reply is the caller's business, so the budget's reserve lies on top of what it asked for.
  const reserved = DEFAULT_LIMITS.reserved_output_tokens;
  const window = Math.min(input.max_tokens, run.limits.max_tokens_per_prompt) + reserved;
  const budget = createBudget(window, reserved, { ...run.limits, max_tokens_per_prompt: window });
  const files = await repositoryPaths(run.repo, input.files);
  const { result, session } = await retrieve(run, { task: input.task, budget, files, symbols: input.symbols });
  await session.close();
  const { context, used, ranking } = result;
  const whyEmpty = ranking.length > 0
    ? "Files match the task, but none fits so few tokens. Ask for more."
    : "Nothing in the repository matches the task. Name what matters in `files` or `symbols`.";
  return {
    text: context || whyEmpty,
    json: { task_id: run.taskId, used, ranking: ranking.slice(0, RANKED), files: filesJson(result), context },
  };
}

async function ask(run: RunContext, name: string, given: string, limit: number): Promise<Answer> {
  const question = QUESTIONS[name];
  const subject = question.takes === "PATH" ? await repositoryPath(run.repo, given) : given;
  using knowledge = await KnowledgeBase.open(run.repo);
  const { json, lines } = await question.answer({ knowledge, subject, limit, limits: run.limits });
  const limit_reached = json.results.length === limit;
  const ending = limit_reached ? [`These are the first ${limit}; a higher \`limit\` may give more.`] : [];
  return {
    text: [...lines.map((line) => render(line, false)), ...ending].join("\n") || "Nothing found.",
    json: { query: name, ...json, limit_reached },
  };
}
