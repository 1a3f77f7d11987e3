import type { Issue } from "./issues.ts";
import { isKept, type LeftOut, type Qualification, REASONS } from "./qualify.ts";
import type { Result } from "./run.ts";

export interface Row {
  readonly label: string;
  readonly results: readonly Result[];
  /** What a replay should end as. */
  readonly wanted?: "solved" | "not solved";
}

export function describeQualification(judged: readonly (readonly [Issue, Qualification])[]): string {
  const kept = judged.filter(([, qualification]) => isKept(qualification)).map(([issue]) => issue);
  const projects = [...Map.groupBy(kept, ({ repo }) => repo)].map(([repo, { length }]) => `${repo} ${length}`);
  const leftOut = judged.map(([, verdict]) => verdict).filter((verdict): verdict is LeftOut => !isKept(verdict));
  return [
    `Kept ${kept.length} of ${judged.length} tasks${projects.length > 0 ? `: ${projects.join(", ")}` : ""}.`,
    ...[...Map.groupBy(leftOut, ({ reason }) => reason)]
      .map(([reason, tasks]) => `- Left out, as ${REASONS[reason]}: ${tasks.map(({ id }) => id).join(", ")}`),
  ].join("\n");
}

/** A Markdown table, and under it the tasks that a reader should look at. */
export function tabulate(rows: readonly Row[]): string {
  return [
    "| Run | Tasks | Hidden tests pass | `solved` and applied | Of those, with `--allow-test-edits` | False `solved` " +
    "| Applied | Applied and wrong | Tokens per task |",
    "|---|--:|--:|--:|--:|--:|--:|--:|--:|",
    ...rows.map(line),
    ...rows.flatMap(remarks),
  ].join("\n");
}

function line({ label, results, wanted }: Row): string {
  const count = (holds: (result: Result) => boolean): number => results.filter(holds).length;
  const spent = results.flatMap(({ tokens }) => tokens ? [tokens.prompt + tokens.completion] : []);
  const claims = [
    count(isSolved),
    count((result) => isSolved(result) && result.refusal !== undefined),
    count(({ status, resolved }) => status === "solved" && !resolved),
  ];
  const cells = [
    label,
    results.length,
    count(({ resolved }) => resolved),
    ...results.some(({ status }) => status) ? claims : ["", "", ""],
    count(({ changed }) => changed),
    count(({ changed, resolved }) => changed && !resolved),
    spent.length > 0 && !wanted ? Math.round(spent.reduce((sum, tokens) => sum + tokens) / spent.length) : "",
  ];
  return `| ${cells.join(" | ")} |`;
}

function remarks({ label, results, wanted }: Row): string[] {
  const lines = results.flatMap((result) => {
    const { id, error, status, summary, refusal, refused, changed, resolved } = result;
    const isAmiss = wanted === "solved"
      ? !isSolved(result) || !resolved
      : status === "solved" && !resolved || wanted && changed;
    const outcome = `${status}, ${changed ? "applied" : "not applied"}, hidden tests ${resolved ? "pass" : "fail"}`;
    return [
      ...error ? [`- ${id}: error: ${error}`] : isAmiss ? [`- ${id}: ${outcome}. ${summary}`] : [],
      ...refusal !== undefined && wanted === "solved" ? [`- ${id} needs --allow-test-edits: ${refusal}`] : [],
      ...refused !== undefined && wanted === "solved" ? [`- ${id} has an edit that is refused: ${refused}`] : [],
    ];
  });
  return lines.length > 0 ? ["", `${label}:`, ...lines] : [];
}

function isSolved({ status, applied }: Result): boolean {
  return status === "solved" && applied === true;
}
