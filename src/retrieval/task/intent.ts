// What kind of change a task asks for, as far as its title's words tell.
import type { TaskAnalysis } from "./analyse.ts";

/** Up to this length, a task is an order. A longer one is a report, which names things in passing. */
const MAX_ORDER_LENGTH = 400;
const SWEEP =
  /\b(?:renam(?:e|ing)|everywhere|throughout|call ?sites|callers|usages|(?:all|every) (?:the )?(?:uses?|calls?|occurrences?|references?))\b|renomm|renombr|renome|rinomin|umbenenn|benenne|hernoem|переимен|переймен|重命名|改名|リネーム|名前を変更|이름을?\s?(?:변경|바꾸|바꿔)/i;
const FEATURE =
  /^\W*(?:\w+\W+){0,3}?(?:add|implement|introduce|create|support|provide|register|enh|feat|feature)\b|\b(?:a new|support for|feature request)\b|ajout|añad|agreg|adicion|aggiung|hinzu|добав|додай|添加|新增|增加|追加|추가/i;
const OPENING_VERB =
  /^\s*(?:please,? +)?(?:add|create|write|update|change|remove|delete|replace|move|make|fix|implement|rename|use|give) +(?=(?:an?|the|some|new|another|support|missing|all|every) )/i;

export function isOrder({ written }: TaskAnalysis): boolean {
  return written.length <= MAX_ORDER_LENGTH;
}

/** A change to every use of a name. */
export function asksForSweep(task: TaskAnalysis): boolean {
  return SWEEP.test(isOrder(task) ? task.written : firstLine(task));
}

/** Something new, which will stand beside its like. */
export function asksForFeature(task: TaskAnalysis): boolean {
  return FEATURE.test(firstLine(task));
}

/** In "Add a refund", the first word says what to do, and does not mean the method `add`. */
export function withoutOpeningVerb(task: string): string {
  return task.replace(OPENING_VERB, "");
}

function firstLine({ written }: TaskAnalysis): string {
  return written.trimStart().split("\n", 1)[0].slice(0, MAX_ORDER_LENGTH);
}
