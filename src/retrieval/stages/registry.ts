import { UsageError } from "../../core/errors.ts";
import type { Stage } from "../stage.ts";
import type { RetrievalRequest } from "../types.ts";
import { scopeInAnyLanguage as scope } from "./any-language.ts";
import { judge, judgeWhereItPays } from "./model-ranking.ts";
import { precision } from "./precision.ts";
import { searchWords } from "./search-words.ts";

/** In the order in which they can run. */
const STAGES: readonly Stage[] = [scope, judge, precision];
const DEFAULT_STAGES: readonly string[] = [scope.name, precision.name];

/** Those that are named, and with a model at hand those that ask it only where they must. */
export function stagesFor({ stages: names, model }: RetrievalRequest): Stage[] {
  const stages = stagesNamed(names);
  return model ? stages.toSpliced(1, 0, searchWords, ...names ? [] : [judgeWhereItPays]) : stages;
}

export function stagesNamed(names: readonly string[] = DEFAULT_STAGES): Stage[] {
  const known = STAGES.map(({ name }) => name);
  const hint = `Give --stages some of ${known.join(",")}, in that order, starting with ${scope.name}.`;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`There is no stage "${unknown}".`, { hint });
  const stages = STAGES.filter(({ name }) => names.includes(name));
  if (stages[0] !== scope || stages.map(({ name }) => name).join() !== names.join()) {
    throw new UsageError(`The stages cannot run as "${names.join(",")}".`, { hint });
  }
  return stages;
}
