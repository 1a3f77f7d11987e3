// The files that a task may need written as text: new ones, and those that hold no function.
import { posix } from "node:path";
import { isTestPath } from "../../../core/path-kinds.ts";
import { Refusal } from "../../../edits/refusal.ts";
import { factsOf } from "../../../edits/text/source.ts";
import { isNotebook } from "../../../languages/notebook.ts";
import { isComponent, languageOf } from "../../../languages/registry.ts";
import { speaksOfDocuments } from "../../../retrieval/task/intent.ts";
import { withheldPaths } from "../../../secrets/withheld.ts";
import { isGood } from "../past-attempts.ts";
import { sourceLines } from "../source-lines.ts";
import type { Attempt } from "../strategy.ts";
import { fileMeant, isProse, isSource } from "./file-names.ts";
import { lacksAFile, type MissingModule, missingModules } from "./missing-modules.ts";
import { readWording, type Wording } from "./wording.ts";

export type Lead = MissingModule;

/** For an ordinary bug both lists are empty, and there is no other file. */
export interface Leads {
  /** These are written without asking. */
  readonly due: readonly Lead[];
  /** The model may pick these. */
  readonly offered: readonly Lead[];
  /** Whether there is a file that only the model can name. */
  readonly other: "due" | "offered" | "none";
  readonly wording: Wording;
}

const MAX_DUE = 6;
const MAX_OFFERED = 3;
const QUOTED_FILE = /(?<=["'`/])[\w.-]+\.[a-z]\w*(?=["'`])/g;

/** `code` is what the model could write anew, the likeliest first. */
export async function findLeads(
  attempt: Attempt,
  code: readonly { readonly path: string; readonly definition: { readonly name: string } }[],
): Promise<Leads> {
  const { scope, baseline, history, context, inquiry, planned } = attempt;
  const wording = readWording(inquiry.request.task, scope.paths, code.map(({ definition }) => definition.name));
  const named = (force: string): Lead[] => wording.files.filter((file) => file.force === force);
  const at = (path: string): Lead => ({ path, isNew: !scope.paths.includes(path) });
  const misses = history.filter((past) => !isGood(past));
  const isTested = baseline.targets.length > 0;
  const missing = await missingModules(baseline.failure, scope);
  // A constant that the task names is written as the definition that it is.
  const isText = async ({ path, isNew }: Lead): Promise<boolean> =>
    isNew || !await holdsFunctions(scope.root, path) && !(isTestPath(path) && isSource(path));
  const isServed = ({ path }: Lead): boolean =>
    code.some((one) =>
      one.path === path && new RegExp(`\\b${RegExp.escape(one.definition.name)}\\b`).test(attempt.task)
    );
  const keep = async (leads: readonly Lead[]): Promise<Lead[]> => {
    const distinct = leads.filter((lead, index) => leads.findIndex(({ path }) => path === lead.path) === index);
    const verdicts = await Promise.all(distinct.map(isText));
    return await visible(attempt, distinct.filter((_, index) => verdicts[index]));
  };

  const ordered = [...missing.filter(({ importer }) => importer), ...named("ordered").filter((one) => !isServed(one))];
  const stepFiles = planned?.map((path) => missing.find((one) => one.path === path) ?? at(path));
  const sure = await keep(stepFiles?.filter((one) => !isServed(one) || missing.includes(one)) ?? ordered);
  const isNewDue = sure.some(({ isNew }) => isNew);
  const ordersOther = !planned && wording.ordersUnnamedFile && !isNewDue;
  // Writing a definition anew cannot take it out of its file.
  const emptied = code.filter(({ definition }) => (isNewDue || ordersOther) && wording.moved.includes(definition.name));
  const due = [...sure, ...planned ? [] : [...new Set(emptied.map(({ path }) => path))].map(at)].slice(0, MAX_DUE);

  const shown = context.files.map(({ path }) => path)
    .filter((path) => isMoreThanDefinitions(path) || !code.some((one) => one.path === path));
  const isOpen = wording.isRequest && !isTested;
  const hinted = [
    ...ordered,
    ...named("suggested").filter((one) => !isServed(one)),
    ...missing,
    ...shown.filter((path) => inquiry.request.files?.includes(path)).map(at),
    ...shown.filter((path) => path === context.ranking[0]?.path && !(isTested && isProse(path))).map(at),
    ...shown.filter((path) => wording.isRequest && isProse(path) && speaksOfDocuments(inquiry.request.task)).map(at),
    ...shown.filter((path) => isOpen && wording.code.mentioned.length === 0 && !isTestPath(path)).map(at),
    ...misses.length > 0 ? afterMiss(attempt, named("cited"), code[0]?.path) : [],
  ];
  const isDone = (path: string): boolean => [...due, ...scope.earlierChanges ?? []].some((one) => one.path === path);
  const isStepPlaced = planned !== undefined && planned.length > 0;
  const offered = (await keep(isStepPlaced ? [] : hinted.filter(({ path }) => !isDone(path)))).slice(0, MAX_OFFERED);

  const isStuck = misses.some(({ outcome }) =>
    outcome === "declined" || (!isTested && ["no_change", "insufficient_context"].includes(outcome))
  );
  // A tiny model takes any way out that it is shown.
  const mayAdd = isOpen && (wording.code.mentioned.length === 0 || (wording.adds && attempt.size !== "tiny"));
  const mayBeOther = !isStepPlaced && due.length === 0 && (mayAdd || isStuck || lacksAFile(baseline.failure));
  return { due, offered, other: ordersOther ? "due" : mayBeOther ? "offered" : "none", wording };
}

/** What the last edit imported in vain, what the task cites, and the data that the likeliest code reads. */
function afterMiss({ scope, history, context }: Attempt, cited: Lead[], likeliest?: string): Lead[] {
  const failure = history.at(-1)?.tested?.verdict.failure ?? "";
  const imported = [...failure.matchAll(/No module named '(\w+(?:\.\w+)+)'/g)]
    .map(([, module]) => `${module.replaceAll(".", "/")}.py`)
    .filter((path) => scope.paths.some((known) => posix.dirname(known) === posix.dirname(path)));
  const text = context.files.find(({ path }) => path === likeliest)?.text ?? "";
  const read = [...new Set(text.match(QUOTED_FILE))].flatMap((name) => fileMeant(name, scope.paths) ?? []);
  return [
    ...imported.map((path) => ({ path, isNew: !scope.paths.includes(path) })),
    ...[...cited, ...read].filter(({ path, isNew }) => !isNew && !isProse(path) && !isSource(path)),
  ];
}

/** Leaves out what no model is to see, and notebooks, which are edited cell by cell. */
export async function visible({ run, inquiry }: Attempt, leads: readonly Lead[]): Promise<Lead[]> {
  if (leads.length === 0) return [];
  const isWithheld = await withheldPaths(run.repo);
  const unwanted = [...inquiry.dropped, ...inquiry.request.exclude ?? []];
  return leads.filter(({ path }) => !isWithheld(path) && !unwanted.includes(path) && !isNotebook(path));
}

/** No rewrite of a definition reaches a component's markup, or the commands of a script. */
function isMoreThanDefinitions(path: string): boolean {
  return isComponent(languageOf(path)) || languageOf(path) === "bash";
}

async function holdsFunctions(root: string, path: string): Promise<boolean> {
  if (!isSource(path) || isMoreThanDefinitions(path)) return false;
  try {
    const { definitions } = await factsOf(languageOf(path), await sourceLines(root, path));
    return definitions.some(({ kind }) => !["variable", "macro", "module"].includes(kind));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return true;
  }
}
