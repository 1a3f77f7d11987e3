// Tells a new row in a table of cases from a change to a test's input or expected value.
import { calleeOf, headOf, isCall, isFunction, testTitle } from "../declarations.ts";
import type { Tree } from "../tree.ts";
import { holdsRows, isRowMark } from "./alignment.ts";
import { type Concern, quoted, weakens } from "./concern.ts";
import { isIdentifier, targetsOf } from "./names.ts";

const RUNS_EACH = /parametrize|parameterized|\b(each|for|expand|fixture|params|data)$/i;
const PASSES_ON = /\b(enumerate|zip|product|sorted|reversed|list|entries)$/;
const ITERATES = /^(forEach|each\w*|items|values|entries|map|iter|into_iter)$/;
const EXCUSES = /skip|ignore|xfail|exclu|allow|known|disabl|pytestmark|pytest_plugins/i;
const EXPECTS = /expect|want|golden/i;

/** `isSupport` is for a file without tests of its own, whose lists are settings, routes and sample data. */
export function judgeRow(row: Tree, isSupport: boolean): Concern | undefined {
  if (/\bonly\W*\s*true\b/.test(row.text)) return weakens(`runs only ${quoted(row)}`);
  if (isRowMark(row)) return undefined;
  const list = row.parent!;
  const key = row.field("key");
  if (key && list.parts.some((other) => other !== row && other.field("key")?.key === key.key)) {
    return weakens(`replaces the row ${quoted(key)}`);
  }
  return isTable(list, isSupport) ? undefined : weakens(`adds ${quoted(row)} to a value that a test uses`);
}

export function isTable(list: Tree, isSupport: boolean): boolean {
  const value = outermost(list);
  if (isIterated(value)) return true;
  const around = value.ancestors();
  const owner = around.find(isFunction);
  const holder = around.find((node) =>
    holdsRows(node) && node.type !== "expression_list" || /statement$|declaration$|_item$|^assignment$/.test(node.type)
  );
  if (!holder) return false;
  if (/^return/.test(holder.type)) {
    return owner !== undefined && testTitle(owner) === undefined &&
      /provi|source|cases|data|param|argum/i.test(headOf(owner));
  }
  const statement = around.find((node) => targetsOf(node).some(({ end }) => end <= value.start));
  const name = statement && (holdsRows(holder) || statement.start >= holder.start)
    ? targetsOf(statement)[0].all().findLast(isIdentifier)
    : undefined;
  if (!name || EXCUSES.test(name.text)) return false;
  if (isSupport && !EXPECTS.test(name.text)) return true;
  if (holdsRows(holder) || around.some((node) => isCall(node) && node.start > name.start)) return false;
  return isTableName(name, owner ?? around.at(-1)!);
}

/** Whether the name is looped over, or else is there only for a framework to find, as `urlpatterns` is. */
export function isTableName(name: Tree, scope: Tree): boolean {
  if (EXCUSES.test(name.text)) return false;
  const uses = scope.all().filter((node) => node !== name && isIdentifier(node) && node.text === name.text)
    .filter(({ role }) => role !== "left");
  const isCompared = (use: Tree): boolean =>
    /^(comparison_operator|binary_expression)$/.test(use.parent!.type) ||
    use.ancestors().slice(0, 3).some((part) => isCall(part) && /assert|expect|equal/i.test(calleeOf(part)));
  return uses.length === 0 || (uses.some((use) => isIterated(outermost(use))) && !uses.some(isCompared));
}

/** The expression that a list is the content of: `[]T{…}`, `vec![…]`, `Stream.of(…)`, `self.cases`. */
function outermost(node: Tree): Tree {
  const { parent, role } = node;
  const isShell = parent &&
    (/^(composite_literal|(array|object)_creation_expression|macro_invocation|(parenthesized|reference|as)_expression|literal_element|variable_name|argument)$/
      .test(parent.type) || role === "arguments" || role === "attribute" || role === "property");
  return isShell ? outermost(parent) : node;
}

function isIterated(value: Tree): boolean {
  const { parent, role } = value;
  if (!parent) return false;
  if (/^(range_clause|in)$|(^|_)for(each)?_/.test(parent.type)) return role !== "left" && role !== "body";
  const method = parent.field("property", "attribute", "method", "field");
  if (method && method !== value) return ITERATES.test(method.text);
  if (/^(annotation_argument_list|element_value_pair)$/.test(parent.type)) return true;

  const isKeyword = parent.type === "keyword_argument";
  const call = (isKeyword ? parent.parent : parent)?.parent;
  if (!call || !isCall(call) || !(isKeyword || parent.role === "arguments")) return false;
  return PASSES_ON.test(calleeOf(call)) ? isIterated(call) : RUNS_EACH.test(calleeOf(call));
}
