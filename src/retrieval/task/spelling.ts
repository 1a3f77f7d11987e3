import type { Repository } from "../evidence/repository.ts";
import type { TaskAnalysis } from "./analyse.ts";

/** For each word of the task that the repository lacks, the defined name or the word that it is a typo of. */
export function correctSpelling(_repository: Repository, _task: TaskAnalysis): Promise<Map<string, string>> {
  return Promise.resolve(new Map());
}
