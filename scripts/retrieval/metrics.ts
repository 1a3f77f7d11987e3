import type { Span } from "../../src/retrieval/types.ts";
import type { Task } from "./tasks.ts";

/** What any retriever answers: files best first, and the lines that it shows verbatim. */
export interface Answer {
  readonly ranking: readonly string[];
  /** Absent for a retriever that only ranks. */
  readonly spans?: Readonly<Record<string, readonly Span[]>>;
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
  "| Tasks | Retriever | n | Acc@1 | Acc@5 | Acc@10 | Lines@8K |\n|---|---|--:|--:|--:|--:|--:|";

export function tableRow(set: string, retriever: string, answers: readonly (readonly [Task, Answer])[]): string {
  const percent = (holds: (task: Task, answer: Answer) => boolean): string =>
    (100 * answers.filter(([task, answer]) => holds(task, answer)).length / answers.length).toFixed(1);
  const accuracies = [1, 5, 10].map((k) => percent((task, answer) => accurateAt(k, task, answer)));
  const lines = answers.some(([, { spans }]) => spans) ? percent(showsAllLines) : "";
  return `| ${[set, retriever, answers.length, ...accuracies, lines].join(" | ")} |`;
}
