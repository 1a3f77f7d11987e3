/** One agent's run of one task, as saved. */
export interface Result {
  readonly id: string;
  readonly agent: string;
  /** The project's own, unchanged tests pass in the checkout. */
  readonly solved: boolean;
  readonly status?: string;
  /** Of each attempt. */
  readonly outcomes?: readonly string[];
  /** Edits that the model wrote, with those that were put aside within an attempt. */
  readonly drafts?: number;
  readonly tokens: { readonly prompt: number; readonly completion: number };
  readonly calls: number;
  readonly seconds: number;
}

const APPLIED: readonly string[] = ["solved", "no_regression", "partial", "unverified", "failed", "repeated"];

/** A Markdown table: each agent on all that it ran, and on the tasks that all agents ran where those are fewer. */
export function tabulate(results: readonly Result[]): string {
  const agents = [...Map.groupBy(results, ({ agent }) => agent)];
  const ranByAll = ({ id }: Result): boolean => agents.every(([, own]) => own.some((result) => result.id === id));
  const rows = agents.flatMap(([agent, own]) => {
    const shared = own.filter(ranByAll);
    const isPart = shared.length > 0 && shared.length < own.length;
    return [row(agent, own), ...isPart ? [row(`${agent}, on the tasks that all ran`, shared)] : []];
  });
  return [
    "| Agent | Tasks | Solved | Tokens per task | Attempts whose edit applies | Drafts whose edit applies | False `solved` |",
    "|---|--:|--:|--:|--:|--:|--:|",
    ...rows,
  ].join("\n");
}

function row(label: string, results: readonly Result[]): string {
  const tokens = results.reduce((sum, { tokens }) => sum + tokens.prompt + tokens.completion, 0);
  const outcomes = results.flatMap(({ outcomes }) => outcomes ?? []);
  const applied = outcomes.filter((outcome) => APPLIED.includes(outcome)).length;
  const drafts = results.reduce((sum, { drafts = 0 }) => sum + drafts, 0);
  const falselySolved = results.filter(({ status, solved }) => status === "solved" && !solved).length;
  const cells = [
    label,
    results.length,
    results.filter(({ solved }) => solved).length,
    Math.round(tokens / results.length),
    ...outcomes.length > 0
      ? [`${applied} of ${outcomes.length}`, `${applied} of ${drafts}`, falselySolved]
      : ["", "", ""],
  ];
  return `| ${cells.join(" | ")} |`;
}
