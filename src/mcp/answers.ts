// A project's results, as the tools return them.
import type { ScreenCall } from "../app/call.ts";
import type { Project } from "../app/project.ts";
import type { QueryRequest } from "../app/requests.ts";
import { queryLines } from "../present/query-text.ts";
import { render } from "../present/text.ts";
import type { RetrieveInput } from "./tools.ts";

export interface Answer {
  readonly text: string;
  readonly json: Record<string, unknown>;
}

/** Every key of an answer may be put before the calling model, and the far end of a ranking is not worth its tokens. */
const RANKED = 10;

export async function answerRetrieve(project: Project, input: RetrieveInput, call: ScreenCall): Promise<Answer> {
  const { task, max_tokens, files: file, symbols: symbol } = input;
  const { task_id, budget: { used }, confidence, weak, ranking, files, context } = await project.retrieve(
    { task, max_tokens, file, symbol },
    { ...call, loggedAs: { command: "mcp" } },
  );
  const whyEmpty = ranking.length > 0
    ? "Files match the task, but none fits so few tokens. Ask for more."
    : "Nothing in the repository matches the task. Name what matters in `files` or `symbols`.";
  const json = { task_id, used, confidence, weak, ranking: ranking.slice(0, RANKED), files, context };
  return { text: context || whyEmpty, json };
}

export async function answerQuery(project: Project, request: QueryRequest, call: ScreenCall): Promise<Answer> {
  const { question, subject = "", limit } = request;
  const result = await project.query(request, {
    ...call,
    loggedAs: { command: "mcp", task: `${question} ${subject}`.trim() },
  });
  const limit_reached = result.results.length === limit;
  const ending = limit_reached ? [`These are the first ${limit}; a higher \`limit\` may give more.`] : [];
  return {
    text: [...queryLines(result).map((line) => render(line, false)), ...ending].join("\n") || "Nothing found.",
    json: { ...result, limit_reached },
  };
}
