// Whether test code only grew: all that was there is unchanged, and nothing added can disable or replace it.
import { isClass, isFunction, testsIn, unwrap } from "../declarations.ts";
import type { ParsedFile, Tree } from "../tree.ts";
import { type Addition, align, holdsRows, isRowMark } from "./alignment.ts";
import { type Concern, quoted, weakens } from "./concern.ts";
import { isSuiteBody, type Surroundings } from "./effects.ts";
import { judgeMember } from "./members.ts";
import { judgeRow } from "./rows.ts";
import { judgeStatement } from "./statements.ts";

export function judgeGrowth(old: ParsedFile, current: ParsedFile, place: Omit<Surroundings, "root">): Concern[] {
  const alignment = align(old.root, current.root);
  if ("lost" in alignment) return [weakens(`changes or removes ${quoted(statementOf(alignment.lost))}`)];
  const { additions } = alignment;
  const added = new Set(additions.map(({ node }) => node));
  const oldTests = testsIn(old.root);
  const judge = (addition: Addition): Concern | undefined => {
    const { node, into } = addition;
    if (holdsRows(into) || isRowMark(node)) return judgeRow(node, oldTests.length === 0 && !/\bassert/.test(old.text));
    const twin = testsIn(node).find(({ id }) => oldTests.some((test) => test.id === id));
    if (twin) return weakens(`defines the test \`${twin.title}\` a second time`);
    return isInBody(node) ? judgeStatement(addition, added) : judgeMember(addition, { ...place, root: old.root });
  };
  return [...additions.map(judge), place.isNew ? undefined : judgeRemarks(old, current, added)]
    .filter((concern) => concern !== undefined);
}

function statementOf(node: Tree): Tree {
  return [node, ...node.ancestors()].find(({ type }) =>
    /statement$|declaration$|definition$|item$|^call$/.test(type)
  ) ?? node;
}

function isInBody(node: Tree): boolean {
  const owner = node.ancestors().find((part) =>
    isFunction(part) || isClass(part) || /^(if|for|while|with)_statement$/.test(part.type)
  );
  if (!owner || isClass(owner) || isSuiteBody(owner)) return false;
  if (isFunction(owner)) {
    return testsIn(node).length === 0 ||
      testsIn(owner.ancestors().at(-1)!).some((test) => owner.ancestors().includes(test.node));
  }
  return isInBody(owner) || /__name__/.test(owner.field("condition")?.text ?? "");
}

const FILE_DIRECTIVE = /^\/\/\s*(go:build|\+build)|@(ts-nocheck|jest-environment|vitest-environment)/;
const DIRECTIVE =
  /@(ts-expect-error|ts-ignore|(test|dataProvider|depends|requires|group|before\w*|after\w*|expectedException\w*|doesNotPerformAssertions)\b)|\$Expect(Type|Error)|^\/\/(~| want )/;
const OUTPUT = /^\/\/\s*(unordered )?output:/i;

/** Some comments state an expectation, or decide whether a test runs. */
function judgeRemarks(old: ParsedFile, current: ParsedFile, added: ReadonlySet<Tree>): Concern | undefined {
  const belongsToAddition = (remark: Tree): boolean => {
    if (FILE_DIRECTIVE.test(remark.text)) return false;
    if (remark.ancestors().some((part) => added.has(part))) return true;
    const next = remark.parent?.parts.find(({ start }) => start >= remark.end);
    return next !== undefined && added.has(next) && (isFunction(unwrap(next)) || /@ts-|\$Expect/.test(remark.text)) &&
      !/@(before|after)/.test(remark.text);
  };
  const [before, after] = [directivesOf(old), directivesOf(current).filter((remark) => !belongsToAddition(remark))];
  const differs = (remark: Tree, at: number, other: readonly Tree[]): boolean =>
    remark.text.trim() !== other[at]?.text.trim();
  const changed = before.find((remark, at) => differs(remark, at, after)) ??
    after.find((remark, at) => differs(remark, at, before));
  return changed && weakens(`changes what ${quoted(changed)} states`);
}

function directivesOf({ language, remarks }: ParsedFile): Tree[] {
  const functionOf = (remark: Tree): Tree | undefined => remark.ancestors().find(isFunction);
  const outputs = language === "go" ? remarks.filter(({ text }) => OUTPUT.test(text)) : [];
  return remarks.filter((remark) =>
    remark.type.endsWith("comment") &&
    (FILE_DIRECTIVE.test(remark.text) || DIRECTIVE.test(remark.text) ||
      outputs.some((output) => output.start <= remark.start && functionOf(output) === functionOf(remark)))
  );
}
