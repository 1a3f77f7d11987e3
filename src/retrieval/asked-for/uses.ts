// Whose uses a task needs: all of a rename, those of what a feature is to be like, and the callers that a change may break.
import { foldedNameTerm, wholeTerm, wordsOf } from "../../knowledge/terms.ts";
import type { Evidence } from "../evidence/gather.ts";
import type { Repository } from "../evidence/repository.ts";
import type { AskedFor, ScopedFile } from "../stage.ts";
import { asksForFeature, isOrder } from "../task/intent.ts";
import { modelOf, type Subject, type Sweep, sweepOf } from "../task/sweep.ts";
import { findUses, type Uses } from "./find-uses.ts";

/** Outside a sweep, a name that is used more than this says too little about where to look. */
const MOST = { model: { files: 12, lines: 60 }, callee: { files: 6, lines: 12 } } as const;
const MAX_NAMES = 3;
/** Words that say what to do, and to what kind of thing. */
const OF_THE_ORDER =
  /^(?:add|make|fix|find|list|show|move|rename|replace|remove|delete|update|change|function|method|class|type|variable|constant|field|attribute|property|parameter|argument|option|module|name|everywhere|throughout|caller|call|usage|use|reference|doc|test)s?$/i;
/** What follows is the new name. */
const BEFORE_NEW_NAME = /\s(?:to|with|into|as|-+>|=>|→)\s/;
const SPELT_AS_CODE = /[_$./#:]|^--|.\p{Lu}/u;

export async function usesOfNames(
  repository: Repository,
  evidence: Evidence,
  ranking: readonly ScopedFile[],
): Promise<AskedFor[]> {
  const { task, inFiles } = evidence;
  const likely = ranking.map(({ path }) => path);
  const usesOf = (subject: Subject): Promise<Uses[]> => findUses(repository, subject, likely);
  const isCode = ({ written }: Subject): boolean =>
    SPELT_AS_CODE.test(written) || task.written.includes(`\`${written}`) || isDefined(written, repository, evidence);
  const usesOfEach = async (subjects: readonly Subject[]): Promise<Uses[]> =>
    (await Promise.all(subjects.map(usesOf))).flat();

  const sweep = sweepOf(task);
  if (sweep) {
    const { subjects, hasNewName, settles } = sweep;
    let uses = await usesOfEach(subjects.filter((subject) => hasNewName || isCode(subject)));
    // The name may have a typo, which the task's mentions are rid of.
    if (uses.length === 0 && (subjects.length === 0 || hasNewName)) {
      uses = await usesOfEach(namesToFollow(repository, evidence, sweep).map((written) => ({ written })));
    }
    if (uses.length > 0) return uses.map((found) => ({ ...found, need: "toChange", settles }));
  }
  if (!isOrder(task)) return [];

  const model = asksForFeature(task) ? modelOf(task) : undefined;
  const toFollow = model && isCode(model) ? ifFew(await usesOf(model), MOST.model) : [];
  if (toFollow.length > 0) return toFollow.map((found) => ({ ...found, need: "toFollow" }));

  const rare = namesToFollow(repository, evidence)
    .filter((name) => inFiles.text.documentsWith(wholeTerm(name)).length <= MOST.callee.files);
  const isInSource = ({ source }: Uses): boolean => repository.isSource(repository.positions.get(source.path)!);
  const callers = await Promise.all(rare.map(async (written) => (await usesOf({ written })).filter(isInSource)));
  return callers.flatMap((uses) => ifFew(uses, MOST.callee)).map((found) => ({ ...found, need: "toSee" }));
}

function ifFew(uses: Uses[], most: { files: number; lines: number }): Uses[] {
  return uses.length <= most.files && uses.flatMap(({ spans }) => spans).length <= most.lines ? uses : [];
}

/** What is written as code goes before what is defined. */
function namesToFollow(repository: Repository, evidence: Evidence, sweep?: Sweep): string[] {
  const { task, inFiles } = evidence;
  const holders = (name: string): number => inFiles.text.documentsWith(wholeTerm(name)).length;
  const owners = task.mentions.filter(({ name }) => name.includes(".")).map(({ name }) => name.split(".")[0]);
  const known = task.mentions.filter(({ name, inTitle, asCode }) =>
    inTitle && !name.includes(".") && !owners.includes(name) && (asCode || !OF_THE_ORDER.test(name)) &&
    !task.paths.some((path) => path.split(/[/.]/).includes(name)) && holders(name) > 0
  );
  const before = new Set(wordsOf(task.title.split(BEFORE_NEW_NAME)[0]));
  const old = known.filter(({ name }) => before.has(name));
  const mentions = (sweep?.hasNewName || (sweep && old.length > 0) ? old : known)
    .toSorted((a, b) => holders(a.name) - holders(b.name));
  const defined = mentions.filter(({ name }) => isDefined(name, repository, evidence));
  const asCode = (sweep ? mentions : defined).filter(({ asCode }) => asCode);
  return (asCode.length > 0 ? asCode.slice(0, MAX_NAMES) : defined.slice(0, 1)).map(({ name }) => name);
}

function isDefined(name: string, { isSource }: Repository, { inFiles }: Evidence): boolean {
  return inFiles.names.documentsWith(foldedNameTerm(name)).some(isSource);
}
