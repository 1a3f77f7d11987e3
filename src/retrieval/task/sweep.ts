// The names whose uses a task needs: what it renames or removes, and what something new is to be like.
import type { TaskAnalysis } from "./analyse.ts";
import { isOrder, orderOf } from "./intent.ts";

export interface Subject {
  /** As typed: `total`, `Cart.total`, `--dry-run` or `shop/cart.py`. */
  readonly written: string;
  /** The class or file that the task finds it in. */
  readonly place?: string;
}

/** A task about every use of a name. */
export interface Sweep {
  /** Empty where the words do not single any out. */
  readonly subjects: readonly Subject[];
  /** Whether the uses are all that the task is about. */
  readonly settles: boolean;
  /** With a new name given, even a plain word that nothing defines is meant as a name. */
  readonly hasNewName: boolean;
}

const KIND = "(?:function|method|class|struct|enum|interface|type|variable|constant|field|attribute|property|" +
  "parameter|param|argument|option|flag|setting|key|column|helper|component|module|file)";
const LEADS =
  `(?:(?:the|all|every|our|unused|old|dead|deprecated|private|(?:uses?|usages?|occurrences?|callers|one) (?:of|for)|` +
  `(?:calls?|references?) to|${KIND}) )*`;
const NAME = String.raw`(?:--)?[$\p{L}_][$\p{L}\w]*(?:(?:::|[.#/-])[$\p{L}\w]+)*`;
const thing = (group: string): string => String.raw`${LEADS}(?<${group}>${NAME})(?:\(\))?(?: ${KIND})?`;
const SUBJECT = `${thing("written")}(?: (?:in|of|on) ${thing("place")})?`;
const CLAUSE = String
  .raw`(?:^\W*|[.,;:\])] |\b(?:and|then|also|please|(?:can|could|would) (?:you|we)|we should|let's|(?:want|need|like) to) )`;
const END = String.raw`(?=\W*$|[.,;:] | \(| (?:and|everywhere|throughout|across|in|so|because|since|for|but|please)\b)`;
const NEW_NAME = `(?<renamed>${thing("next")}(?: in ${thing("later")})?${END})`;
const pattern = (source: string): RegExp => new RegExp(source, "imu");

const RENAMES: readonly RegExp[] = [
  `${CLAUSE}(?:rename|change the name of) ${SUBJECT}(?:(?: (?:to|as|into) | ?(?:-+>|=>|→) ?)${NEW_NAME})?`,
  `${CLAUSE}change ${SUBJECT} to (?=\\S+ (?:everywhere|throughout))${NEW_NAME}`,
  `${SUBJECT} (?:should|must|needs to) be (?:renamed(?: to| as)?|named) ${NEW_NAME}`,
  String.raw`^s/(?<written>[$\w.]+)/(?<renamed>[$\w.]+)/`,
].map(pattern);
const NEXT_RENAME = new RegExp(`(?:,|\\band) (?:rename )?${SUBJECT} (?:to|-+>|→) ${NEW_NAME}`, "gimu");
/** Where an order has its verb. Elsewhere, it is more often a report about renaming. */
const RENAME_ABROAD =
  /^[^\p{L}]*(?:(?:por favor|per favore|bitte|veuillez|merci de|пожалуйста),? )?(?:renomm|renombr|renome|rinomin|benenne|hernoem|zmień nazwę|переимен(?:уй|овать)|переймен)|(?:umbenennen|hernoemen)\W*$/iu;
const RENAME_IN_CJK = /重命名|改名|リネーム|名前を変更|이름을?\s?(?:변경|바꾸|바꿔)/;
const TWO_NAMES = /[a-z]\w*[^\w.]+[a-z]/i;
const OF_EVERY_USE: readonly RegExp[] = [
  `${CLAUSE}replace ${thing("written")} (?:with|by) (?!.* in (?!all|every|the whole))`,
  `${CLAUSE}(?:remove|delete|drop|inline) ${thing("written")}(?! in |,)${END}`,
  `${CLAUSE}move ${SUBJECT}(?: (?:from|out of) \\S+)? (?:in)?to (?:\\S+[./_]\\w|.*\\b(?:module|file|class|package)\\b)`,
  `\\b(?:who|what) (?:calls|uses) ${SUBJECT}|^where (?:is|are) ${thing("used")} (?:used|called)`,
].map(pattern);
/** A report says "everywhere" of a fault, so the sentence must give an order. */
const EVERYWHERE = pattern(
  `${CLAUSE}(?:add|change|update|adjust|replace|use|switch|convert|migrate|remove|delete|make|fix|pass|find|list|show) ` +
    ".*\\b(?:everywhere|throughout|call ?sites|callers|usages|(?:all|every) (?:the )?(?:use|call|occurrence|reference)s?)\\b",
);
const LIKE = pattern(`\\b(?:like|similar to|analogous to|modell?ed on|same as|next to|alongside) ${SUBJECT}`);

export function sweepOf(task: TaskAnalysis): Sweep | undefined {
  const text = plainOrder(task);
  const renamed = firstMatch(RENAMES, text);
  if (renamed) {
    const subjects = [renamed, ...text.matchAll(NEXT_RENAME).map(({ groups }) => groups!)].map(subjectIn);
    return { subjects, settles: true, hasNewName: renamed.renamed !== undefined };
  }
  const other = isOrder(task) && firstMatch(OF_EVERY_USE, text);
  if (other) return { subjects: [subjectIn(other)], settles: true, hasNewName: false };
  const isRename = RENAME_ABROAD.test(text) || (RENAME_IN_CJK.test(text) && TWO_NAMES.test(text));
  return isRename || EVERYWHERE.test(text) ? { subjects: [], settles: isRename, hasNewName: false } : undefined;
}

/** In "Add --max-size like --max-depth", the second. */
export function modelOf(task: TaskAnalysis): Subject | undefined {
  const found = firstMatch([LIKE], plainOrder(task));
  return found && subjectIn(found);
}

function plainOrder(task: TaskAnalysis): string {
  return orderOf(task).replace(/[`"“”‘’*]|\B'|'\B/g, "").replace(/[^\S\n]+/g, " ");
}

function firstMatch(patterns: readonly RegExp[], text: string): Record<string, string> | undefined {
  return patterns.values().map((pattern) => pattern.exec(text)?.groups).find(Boolean);
}

function subjectIn({ written, used, place, later }: Record<string, string>): Subject {
  return { written: written ?? used, place: place ?? later };
}
