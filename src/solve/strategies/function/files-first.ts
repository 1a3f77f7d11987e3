// Files are written before any definition, which may then use them.
import { isProse } from "../files/file-names.ts";
import type { Leads } from "../files/leads.ts";
import type { Attempt } from "../strategy.ts";
import type { Candidate } from "./candidates.ts";
import { type Choice, pickDefinitions } from "./pick.ts";
import type { Setback, TextEdits } from "./text-edits.ts";

const NO_MORE: Choice = { kind: "picked", candidates: [] };

/** Writes the files that are due or picked into `texts`, and returns the definitions that are left to write. */
export async function writeFilesAndPick(
  attempt: Attempt,
  ranked: readonly Candidate[],
  leads: Leads,
  texts: TextEdits,
): Promise<Choice> {
  // What a partial success wrote stays, unless the model picks it again.
  const settled = (texts.edit?.changes ?? []).filter(({ after }) => after).map(({ path }) => ({ path, isNew: false }));
  const due = leads.due.filter(({ path }) => !texts.has(path));
  const offered = [...settled, ...leads.offered.filter(({ path }) => !texts.has(path))];
  const open = ranked.filter(({ path }) => !texts.has(path));
  const isUnnamedDue = (leads.other === "due" && !texts.edit) || due.length + offered.length + open.length === 0;
  let setback: Setback;
  if (isUnnamedDue || due.length > 0) {
    setback = (isUnnamedDue ? await texts.writeUnnamed() : undefined) ?? await texts.write(due);
  } else {
    const pick = await pickDefinitions(attempt, open, { files: offered, mayNameFile: leads.other !== "none" });
    if (pick.kind !== "picked") return pick;
    setback = (pick.answer && await texts.accept(pick.answer)) ??
      (pick.namesFile ? await texts.writeUnnamed() : undefined) ??
      await texts.write(pick.files ?? []);
    if (!setback && pick.candidates.length > 0) return pick;
  }
  return setback ?? await pickAfterFiles(attempt, ranked, leads, texts);
}

/** Which definitions must change too. The model is not asked where the task or the plan says. */
async function pickAfterFiles(
  attempt: Attempt,
  ranked: readonly Candidate[],
  { due, other, wording: { code } }: Leads,
  texts: TextEdits,
): Promise<Choice> {
  const { planned = [], size, history, baseline } = attempt;
  const open = ranked.filter(({ path }) =>
    !texts.paths.includes(path) && (planned.length === 0 || planned.includes(path))
  );
  if (open.length === 0 || texts.isAnswered) return NO_MORE;
  // A file that the model picked may be all that is wrong with the code that the task names.
  const isOrdered = !attempt.planned && (due.length > 0 || other === "due");
  const ordered = open.filter(({ definition }) => isOrdered && code.ordered.includes(definition.name));
  if (ordered.length > 0) return await pickDefinitions(attempt, ordered);
  const isNeeded = !texts.edit || planned.length > 0 || (baseline.targets.length > 0 && texts.paths.every(isProse));
  if (isNeeded && baseline.targets.length + planned.length > 0) return await pickDefinitions(attempt, open);
  const isUnlikely = size === "tiny" && code.mentioned.length === 0 &&
    !history.some(({ outcome }) => outcome === "failed");
  return isUnlikely ? NO_MORE : await pickDefinitions(attempt, open, { done: texts.paths });
}
