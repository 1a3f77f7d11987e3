/** One agent's run of one task, as saved. */
export interface Result {
  readonly id: string;
  readonly agent: string;
  /** It left a change in the checkout, other than to tests. */
  readonly applied: boolean;
  /** With that change the project's own, unchanged tests pass, the hidden ones included. */
  readonly solved: boolean;
  readonly status?: string;
  /** Of each attempt. */
  readonly outcomes?: readonly string[];
  readonly tokens: { readonly prompt: number; readonly completion: number };
  readonly calls: number;
  readonly seconds: number;
}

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
    "| Agent | Tasks | Right patch applied | Wrong patch applied | False `solved` | Tokens per task | Seconds per task |",
    "|---|--:|--:|--:|--:|--:|--:|",
    ...rows,
  ].join("\n");
}

function row(label: string, results: readonly Result[]): string {
  const count = (holds: (result: Result) => boolean): number => results.filter(holds).length;
  const mean = (of: (result: Result) => number): number =>
    Math.round(results.reduce((sum, result) => sum + of(result), 0) / results.length);
  const cells = [
    label,
    results.length,
    count(({ solved }) => solved),
    count(({ applied, solved }) => applied && !solved),
    results.some(({ status }) => status) ? count(({ status, solved }) => status === "solved" && !solved) : "",
    mean(({ tokens }) => tokens.prompt + tokens.completion),
    mean(({ seconds }) => seconds),
  ];
  return `| ${cells.join(" | ")} |`;
}
