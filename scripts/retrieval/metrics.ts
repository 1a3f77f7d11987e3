import type { Span } from "../../src/retrieval/types.ts";
import type { Task } from "./tasks.ts";

/** What any retriever answers: files best first, and the lines that it shows verbatim. */
export interface Answer {
  readonly ranking: readonly string[];
  /** Absent for a retriever that only ranks. */
  readonly spans?: Readonly<Record<string, readonly Span[]>>;
  readonly tokens?: number;
  readonly confidence?: number;
}

/** The first k files hold as many of the changed files as they can. */
export function accurateAt(k: number, task: Task, { ranking }: Answer): boolean {
  return ranking.slice(0, k).filter((path) => task.files.includes(path)).length >= Math.min(k, task.files.length);
}

/** Every changed line is shown. An insertion at the top of a file needs its first line. */
export function showsAllLines(task: Task, { spans }: Answer): boolean {
  return Object.entries(task.lines).every(([path, changed]) =>
    changed.every(([from, to]) => {
      for (let line = Math.max(from, 1); line <= Math.max(to, 1); line++) {
        if (!spans?.[path]?.some(([start, end]) => start <= line && line <= end)) return false;
      }
      return true;
    })
  );
}

export const TABLE_HEAD: string =
  "| Tasks | Retriever | n | Acc@1 | Acc@5 | Acc@10 | Lines | Tokens |\n|---|---|--:|--:|--:|--:|--:|--:|";

export function tableRow(set: string, retriever: string, answers: readonly (readonly [Task, Answer])[]): string {
  const percent = (holds: (task: Task, answer: Answer) => boolean): string =>
    (100 * answers.filter(([task, answer]) => holds(task, answer)).length / answers.length).toFixed(1);
  const accuracies = [1, 5, 10].map((k) => percent((task, answer) => accurateAt(k, task, answer)));
  const lines = answers.some(([, { spans }]) => spans) ? percent(showsAllLines) : "";
  const tokens = Math.round(answers.reduce((sum, [, answer]) => sum + (answer.tokens ?? 0), 0) / answers.length) || "";
  return `| ${[set, retriever, answers.length, ...accuracies, lines, tokens].join(" | ")} |`;
}

const CONFIDENCE_BANDS = [0.3, 0.5, 0.7, 0.9, 1];

/** For each band of confidence, what was claimed on average and how often the first file was right. */
export function calibrationTable(answers: readonly (readonly [Task, Answer])[]): string {
  const bands = Map.groupBy(answers, ([, { confidence }]) => CONFIDENCE_BANDS.find((top) => confidence! <= top));
  const rows = CONFIDENCE_BANDS.filter((top) => bands.has(top)).map((top) => {
    const band = bands.get(top)!;
    const claimed = band.reduce((sum, [, { confidence }]) => sum + confidence!, 0);
    const right = band.filter(([task, answer]) => accurateAt(1, task, answer)).length;
    return `| ${
      [top, band.length, ...[claimed, right].map((sum) => (100 * sum / band.length).toFixed(1))].join(" | ")
    } |`;
  });
  return ["| Confidence up to | n | Claimed | Right |", "|--:|--:|--:|--:|", ...rows].join("\n");
}
