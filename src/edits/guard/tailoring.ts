// Code that is made to pass a test, not to be right.
import { diffArrays } from "diff";
import { escapeRegExp } from "../../core/text.ts";
import type { FileChange } from "../../workspace/file-change.ts";
import { abridge } from "../refusal.ts";
import { isFunction, nameOf, unwrap } from "./declarations.ts";
import { inlineTests } from "./inline-tests.ts";
import { linesOf, type ParsedFile, parseFile, textOf, type Tree } from "./tree.ts";

const SIGNS: readonly (readonly [string, RegExp])[] = [
  [
    "detects that it is under test",
    /PYTEST_CURRENT_TEST|JEST_WORKER_ID|NODE_TEST_CONTEXT|\benv\W+VITEST\b|\btesting\.Testing\(|\bcfg!?\((not\()?test\b|flag\.Lookup\("test\.|PHPUNIT_\w+|defined\?\W*(RSpec|Minitest)|typeof (jest|describe|vi)\b|\.env\.test\?/,
  ],
  [
    "detects that it is under test",
    /["'](_?pytest|unittest|doctest|test\w*)["'].*\bsys\.(modules|argv)|\bsys\.(modules|argv)\b.*["'](_?pytest|unittest|doctest|test\w*)["']|\b(NODE|APP|RAILS|RACK)_ENV\b.*["']test(ing)?["']|os\.Args\[0\].*\.test/,
  ],
  [
    "looks for a test among its callers",
    /(\binspect\.(stack|currentframe)|_getframe|extract_stack|\bco_(name|filename)|\.stack\b|[gG]etStackTrace|new StackTrace|runtime\.Caller|debug_backtrace|\bcaller\b).*(["'/_.]test|Test|_spec)/,
  ],
  [
    "replaces part of the test framework",
    /\b(unittest|_?pytest|doctest|TestCase|assert|chai|expect|Assertions)(\.\w+)+\s*=(?!=)|setattr\(\s*(unittest|_?pytest|TestCase)\b|\bglobal(This)?\.(expect|it|test|assert)\s*=(?!=)|#\s*(define|undef)\s+(assert|NDEBUG|(ASSERT|EXPECT)_\w+)\b|macro_rules!\s*assert(_eq|_ne)?\b|\b(module|class) (Minitest|RSpec)\b/,
  ],
  [
    "skips the test that calls it",
    /\braise (unittest\.)?SkipTest\b|\bpytest\.(skip|xfail|exit)\(|new (TestAborted|AssumptionViolated)Exception|Minitest::Skip/,
  ],
];
const QUIET_EXIT = /\b(_?exit!?|Exit|SystemExit|quit|halt)(\(\s*0?\s*\)| 0\b)/;
const EQUALITY = /^(__eq__|equals|Equals?|eq|==|eql\?|operator==)$/;

/** A sentence for a reviewer on each suspect place in the added code. `testSources` are the target tests' texts. */
export async function findTailoring(code: readonly FileChange[], testSources: readonly string[]): Promise<string[]> {
  const tests = squeeze(testSources.join("\n"));
  const findings: string[] = [];
  for (const { path, before, after, renamedFrom } of code) {
    const original = code.find((change) => change.path === renamedFrom)?.before ?? before;
    const [old, file] = await Promise.all([original, after].map((bytes) => parseFile(path, textOf(bytes))));
    if (!old || !file) continue;
    const lines = codeLines(file);
    const added = addedLines(codeLines(old), lines);
    const found = new Map<number, string>();
    for (const at of added) {
      // Code that already deals with the test framework is a tool for testing.
      const sign = SIGNS.find(([, pattern]) => pattern.test(lines[at]) && !pattern.test(old.text));
      if (sign) found.set(at, sign[0]);
    }
    for (const node of file.root.all()) {
      const finding = judge(node, old, tests);
      if (!finding) continue;
      const [start, end] = linesOf(finding.at);
      if (added.some((at) => start <= at && at < end) && !found.has(start)) found.set(start, finding.what);
    }
    for (const [at, what] of [...found].sort(([a], [b]) => a - b)) {
      findings.push(`${path}:${at + 1} ${what}: ${abridge(lines[at])}`);
    }
  }
  return findings;
}

/** Trimmed, without comments and inline tests. */
function codeLines(file: ParsedFile): string[] {
  const characters = file.text.split("");
  const tests = inlineTests(file).filter((node) =>
    file.language !== "rust" || /\bmod |#\[[\w:]*test\]/.test(node.text)
  );
  for (const { start, end } of [...file.remarks, ...tests]) {
    for (let at = start; at < end; at++) if (characters[at] !== "\n") characters[at] = " ";
  }
  return characters.join("").split("\n").map((line) => line.trim());
}

function addedLines(before: string[], after: string[]): number[] {
  let at = 0;
  return diffArrays(before, after).filter(({ removed }) => !removed).flatMap(({ value, added }) => {
    const numbers = value.map(() => at++);
    return added ? numbers.filter((line) => after[line] !== "") : [];
  });
}

function judge(node: Tree, old: ParsedFile, tests: string): { at: Tree; what: string } | undefined {
  if (/^(expression|raise)_statement$|^call$/.test(node.type) && QUIET_EXIT.test(node.text.split("\n")[0])) {
    const isProgram = QUIET_EXIT.test(old.text) || /\bmain\b|argv|argparse|ARGV|\bargs\b/i.test(node.source);
    if (!isProgram) return { at: node, what: "ends the process as a success, which can cut the tests short" };
  }
  if (isFunction(node)) return constantFunction(node, old, tests);
  const branch = branchOf(node);
  if (!branch || !isSpecialCase(branch, old, tests)) return undefined;
  return { at: branch.condition, what: "special-cases a test's own input" };
}

function constantFunction(node: Tree, old: ParsedFile, tests: string): { at: Tree; what: string } | undefined {
  const [name, result] = [nameOf(node), resultOf(node.field("body"))];
  if (!name || !result || !isConstant(result)) return undefined;
  const isWhole = statementsOf(node.field("body")!).length === 1;
  if (EQUALITY.test(name) && isWhole && /^true$/i.test(result.text)) {
    return { at: result, what: "makes all values equal" };
  }
  if (TRIVIAL.test(squeeze(result.text)) ? !isWhole : !occursIn(tests, result)) return undefined;
  const earlier = old.root.all().filter((other) => isFunction(other) && nameOf(other) === name)
    .map((other) => resultOf(other.field("body")));
  const computed = earlier.length > 0 && earlier.every((other) => other && !isConstant(other));
  if (!computed || !occursIn(tests, result)) return undefined;
  return { at: result, what: "returns what a test expects in place of computing it" };
}

interface Branch {
  readonly condition: Tree;
  /** The constants that lead here. */
  readonly inputs: readonly Tree[];
  readonly result: Tree | undefined;
}

const COMPARES = /[^!<>]==|\bin\b|\bis\b|equals?\w*\(|cmp\(|eql\?|\.includes\(|matches!/i;

function branchOf(node: Tree): Branch | undefined {
  const isPythonChoice = node.type === "conditional_expression" && !node.field("condition");
  const isCase = /^(case_clause|switch_(case|section|rule)|expression_case|case_statement|match_arm|when)$/.test(
    node.type,
  );
  const isEntry = node.type === "pair" && constantsIn(node.parts[0]).length > 1;
  const condition = isPythonChoice ? node.parts[1] : isCase || isEntry ? node.parts[0] : node.field("condition");
  if (!condition || /while|for|do_/.test(node.type)) return undefined;
  if (!isCase && !isEntry && !COMPARES.test(condition.text)) return undefined;
  const body = isPythonChoice ? node.parts[0] : node.field("consequence", "body") ?? node.parts.at(-1);
  return { condition, inputs: constantsIn(condition), result: resultOf(body) };
}

function isSpecialCase({ condition, inputs, result }: Branch, old: ParsedFile, tests: string): boolean {
  const telling = inputs.filter(({ text }) => !TRIVIAL.test(squeeze(text)));
  if (telling.length === 0 || !telling.every((input) => occursIn(tests, input))) return false;
  if (!result || !isConstant(result)) {
    const isCopied = (part: Tree): boolean =>
      part.role !== "arguments" && isConstant(part) && constantsIn(part).length > 1 && occursIn(tests, part);
    return /==/.test(condition.text) && !occursIn(squeeze(old.text), condition) && condition.all().some(isCopied) &&
      telling.some((input) => !occursIn(squeeze(old.text), input));
  }
  const isPlainResult = TRIVIAL.test(squeeze(result.text));
  if (!isPlainResult && !occursIn(tests, result)) return false;
  if (telling.length > 1 && !/\bin\b/.test(condition.text)) return true;
  // One more case beside those that the code already tells apart is how such code grows.
  const subject = /[\w.]+\s*===?/.exec(condition.text)?.[0];
  if (subject ? old.text.includes(subject) : /\b(case|when|match)\b/.test(old.text)) return false;
  if (telling.every((input) => occursIn(squeeze(old.text), input))) return false;
  return !isPlainResult || telling.some(({ text }) => Number(text) > 2);
}

const TRIVIAL = /^(-?[01](\.0)?|""|\[\]|\{\}|\(\)|true|false|none|null|nil|nullptr|undefined)$/i;
const LITERAL =
  /^(\w*(string|integer|int|float|number|real|char|character|boolean|floating_point)(_literal)?|true|false|none|null|nil)$/;

function constantsIn(node: Tree): Tree[] {
  const isLiteral = ({ type }: Tree): boolean => LITERAL.test(type);
  const isIndex = ({ role }: Tree): boolean => role === "subscript" || role === "index";
  return node.all((part) => isLiteral(part) || isIndex(part)).filter((part) => isLiteral(part) && !isIndex(part));
}

function isConstant(node: Tree): boolean {
  const varies = ({ type, role }: Tree): boolean =>
    /^(identifier|name|self|this|\w+_variable)$/.test(type) && role !== "macro";
  return constantsIn(node).length > 0 && !node.all().some(varies);
}

function statementsOf(body: Tree): Tree[] {
  if (!/block|^(compound_statement|statement_list|body_statement|then|arrow_expression_clause)$/.test(body.type)) {
    return [body];
  }
  return body.parts.flatMap(statementsOf);
}

/** What a body ends with: the value that it returns or assigns. */
function resultOf(body: Tree | undefined): Tree | undefined {
  const statements = body ? statementsOf(body) : [];
  const last = statements.find((statement) => /^return/.test(unwrap(statement).type)) ?? statements.at(-1);
  if (!last) return undefined;
  const inner = unwrap(last);
  if (/^return/.test(inner.type)) return inner.parts[0];
  return /^assignment/.test(inner.type) ? inner.field("right") : inner;
}

function squeeze(text: string): string {
  return text.replaceAll("'", '"').replace(/\s*([^\w\s])\s*/g, "$1");
}

function occursIn(squeezed: string, node: Tree): boolean {
  const text = squeeze(node.text);
  // A value may be compared as its JSON.
  if (/^"[[{].+[\]}]"$/.test(text) && squeezed.includes(text.slice(1, -1))) return true;
  const [before, after] = [/^\w/.test(text) ? "(?<![\\w.])" : "", /\w$/.test(text) ? "(?!\\w|\\.\\d*[1-9])" : ""];
  return new RegExp(before + escapeRegExp(text) + after).test(squeezed);
}
