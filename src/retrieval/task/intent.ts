// What kind of change a task asks for, as far as its title's words tell.
import type { TaskAnalysis } from "./analyse.ts";

/** Up to this length, a task is an order. A longer one is a report, which names things in passing. */
const MAX_ORDER_LENGTH = 400;
const FEATURE =
  /^\W*(?:\w+\W+){0,3}?(?:add|implement|introduce|create|support|provide|register|enh|feat|feature)\b|\b(?:a new|support for|feature request)\b|ajout|añad|agreg|adicion|aggiung|hinzu|добав|додай|添加|新增|增加|追加|추가/i;
const OF_DOCUMENTS =
  /(?<![\w./-])(?:docs?|documentation|man ?pages?|the (?:user )?(?:manual|guide|tutorial))(?![\w/-]|\.\w| ?(?:string|comment))|^\W*document\b|documentaci[oó]n|documenta[cç][aã]o|documentazione|dokumenta|документаци|文档|文檔|ドキュメント|문서/giu;
const OPENING_VERB =
  /^\s*(?:please,? +)?(?:add|create|write|update|change|remove|delete|replace|move|make|fix|implement|rename|use|give) +(?=(?:an?|the|some|new|another|support|missing|all|every) )/i;
const ONE_EDIT =
  /^\s*(?:please,? +)?(?:(?:fix|add|update|bump|mention|document|note|correct|change|set|describe|explain) .* (?:in|to)|update|edit|rewrite|proofread) (?:the )?`?([\w./-]*\w)`?(?: file)?[.!]?\s*$/i;
const MORE_THAN_ONE_EDIT = /\b(?:and|also|then|support|option|when)\b|[,;]/i;

export function isOrder({ written }: TaskAnalysis): boolean {
  return written.length <= MAX_ORDER_LENGTH;
}

/** The words that say what to do: all of an order, or the title of a report. */
export function orderOf(task: TaskAnalysis): string {
  return isOrder(task) ? task.written : firstLine(task);
}

/** Something new, which will stand beside its like. */
export function asksForFeature(task: TaskAnalysis): boolean {
  return FEATURE.test(firstLine(task));
}

/** Where an order for a single edit says that it goes. */
export function soleObjectOf(task: TaskAnalysis): string | undefined {
  return isOrder(task) && !MORE_THAN_ONE_EDIT.test(task.written) ? ONE_EDIT.exec(task.written)?.[1] : undefined;
}

/** As in "and update the docs". */
export function speaksOfDocuments(task: string): boolean {
  return task.search(OF_DOCUMENTS) >= 0;
}

export function withoutDocumentWords(task: string): string {
  return task.replace(OF_DOCUMENTS, " ");
}

/** In "Add a refund", the first word says what to do, and does not mean the method `add`. */
export function withoutOpeningVerb(task: string): string {
  return task.replace(OPENING_VERB, "");
}

function firstLine({ written }: TaskAnalysis): string {
  return written.trimStart().split("\n", 1)[0].slice(0, MAX_ORDER_LENGTH);
}
