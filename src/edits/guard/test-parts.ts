// A patch taken apart into its tests and its code.
import { posix } from "node:path";
import { diffArrays } from "diff";
import { type FileChange, sameBytes } from "../../workspace/file-change.ts";
import { decodeFile, encodeFile, type Line, withFinalNewline } from "../text/text-file.ts";
import type { EditScope } from "../types.ts";
import { type DeclaredTest, isClass, isSuite, newTestsIn, testsIn, wrapped } from "./declarations.ts";
import { type Documentation, documentationIn, newExamples } from "./doctests.ts";
import { runsExamples } from "./examples-run.ts";
import { inlineTests } from "./inline-tests.ts";
import { isOnlyForTests } from "./test-data.ts";
import { isTestFile } from "./test-files.ts";
import { followTestCommand, originalReader, type ReadOriginal } from "./test-scripts.ts";
import { compareSettings } from "./test-settings.ts";
import { linesOf, type ParsedFile, parseFile, textOf, type Tree } from "./tree.ts";

/** With `root`, the test command is followed through scripts that the patch leaves alone. */
type Scope = Pick<EditScope, "paths" | "testCommand" | "testDir"> & { readonly root?: string };
/** 0-based lines, the last one excluded. */
type Span = readonly [number, number];

export interface TestParts {
  /** Added or edited tests, and their support files. */
  readonly tests: FileChange[];
  readonly code: FileChange[];
  /** The new tests by function name or title. A doctest goes by what it documents, or else by its file's name. */
  readonly added: { path: string; title: string }[];
}

/** Either part applies to the original files on its own. A file with inline tests may be in both. */
export async function splitTests(changes: readonly FileChange[], scope: Scope): Promise<TestParts> {
  const parts: TestParts = { tests: [], code: [], added: [] };
  for (const change of changes) {
    const study = await studyOf(change, changes, scope);
    parts.added.push(...study.added.map(({ title }) => ({ path: change.path, title })));
    if (study.isTest) parts.tests.push(change);
    else if (!study.spans || !change.before || !change.after) parts.code.push(change);
    else {
      for (const side of ["tests", "code"] as const) {
        const after = oneSide(change, study.spans, side === "tests");
        if (!sameBytes(change.before, after)) parts[side].push({ ...change, after });
      }
    }
  }
  return parts;
}

/** The patch without these added tests. Undefined if one of them is no added test, or cannot be cut cleanly. */
export async function dropTests(
  changes: readonly FileChange[],
  titles: readonly string[],
  scope: Scope,
): Promise<FileChange[] | undefined> {
  const missing = new Set(titles);
  const kept: FileChange[] = [];
  for (const change of changes) {
    const { isTest, added } = await studyOf(change, changes, scope);
    const dropped = added.filter(({ title }) => titles.includes(title));
    for (const { title } of dropped) missing.delete(title);
    if (dropped.length === 0) kept.push(change);
    if (dropped.length === 0 || (isTest && !change.before && dropped.length === added.length)) continue;
    const after = await without(change, dropped);
    if (!after) return undefined;
    if (!sameBytes(change.before, after)) kept.push({ ...change, after });
  }
  return missing.size === 0 ? kept : undefined;
}

interface AddedTest {
  readonly title: string;
  readonly test?: DeclaredTest;
  readonly examples?: readonly Span[];
}

interface Study {
  readonly isTest: boolean;
  readonly added: readonly AddedTest[];
  /** Where the inline tests are before and after, if they changed. */
  readonly spans?: readonly (readonly Span[])[];
}

async function studyOf(change: FileChange, changes: readonly FileChange[], scope: Scope): Promise<Study> {
  const { path, renamedFrom } = change;
  const origin = changes.find((other) => other.path === renamedFrom) ?? change;
  const texts = [origin.before, change.after].map(textOf);
  const read = originalReader(changes, scope.root);
  const run = followTestCommand(scope, read);
  const isRegistration = compareSettings(path, texts[0], texts[1], []) === "grown";
  const isTest = isRegistration || run.harness.has(path) || isTestFile(path, scope.paths, texts) ||
    (!origin.before && isOnlyForTests(path, changes, scope.paths, read) && isNamedOnlyNow(path, scope, read));
  const [old, current] = await Promise.all(texts.map((text) => parseFile(path, text)));
  const [oldDocs, docs] = [old, current].map((file, at) => documentationIn(path, texts[at], file));
  const inline = [old, current].map((file) => file && !isTest ? inlineTests(file) : []);
  const tests = (old && current ? newTestsIn(old.root, current.root) : [])
    .filter(({ node }) => isTest || inline[1].some(({ start, end }) => start <= node.start && node.end <= end));
  const exampled = docs.map((doc) => ({ doc, examples: newExamples(oldDocs, doc).map(({ span }) => span) }))
    .filter(({ examples }) => examples.length > 0 && runsExamples(path, texts[0], scope, read));
  const added = [
    ...tests.map((test) => ({ title: test.title, test })),
    ...exampled.map(({ doc, examples }) => ({ title: doc.owner || posix.basename(path), examples })),
  ];
  // The docstring of a new function cannot stand without it, so it stays with the code.
  const owners = exampled.map(({ doc }) => doc.owner).filter((owner) => declares(old, owner));
  const [oldKeys, keys] = inline.map((nodes) => nodes.map(({ key }) => key).join());
  if (isTest || (oldKeys === keys && owners.length === 0)) return { isTest, added };
  const spansOf = (nodes: Tree[], all: Documentation[]): Span[] => [
    ...nodes.map(linesOf),
    ...all.filter(({ owner }) => owners.includes(owner)).map(({ span }) => span),
  ];
  return { isTest, added, spans: [spansOf(inline[0], oldDocs), spansOf(inline[1], docs)] };
}

/** A file that the user's tests already ask for is the work itself. */
function isNamedOnlyNow(path: string, { paths }: Scope, read: ReadOriginal): boolean {
  return !isOnlyForTests(path, [], paths, read);
}

function declares(file: ParsedFile | undefined, owner: string): boolean {
  const name = owner.split(".").at(-1);
  return !file || !name || file.root.all().some((node) => node.field("body") && node.field("name")?.text === name);
}

/** The file with only the changes inside the spans, or only those outside. */
function oneSide(
  { path, before, after }: FileChange,
  spans: readonly (readonly Span[])[],
  inside: boolean,
): Uint8Array {
  const files = [before!, after!].map((bytes) => decodeFile(path, bytes));
  const [oldLines, newLines] = files.map(({ lines }, version) => {
    const marked = markLines(lines, spans[version]);
    return lines.map((line, at) => ({ ...line, taken: marked[at] === inside }));
  });
  const lines: Line[] = [];
  const retained: Line[] = [];
  const comparator = (a: typeof oldLines[0], b: typeof a): boolean => a.text === b.text && a.taken === b.taken;
  for (const { value, added, removed } of diffArrays(oldLines, newLines, { comparator })) {
    if (removed) retained.push(...value.filter(({ taken }) => !taken));
    for (const line of removed ? [] : value) {
      // Old lines of the other side go where their replacement would have gone.
      if (!added || !line.taken) lines.push(...retained.splice(0));
      if (!added || line.taken) lines.push(line);
    }
  }
  const ending = files[1].lines[0]?.ending || "\n";
  const ended = [...lines, ...retained].map((line) => ({ text: line.text, ending: line.ending || ending }));
  return encodeFile(withFinalNewline({ ...files[1], lines: ended }, files[1].lines.at(-1)?.ending !== ""));
}

/** Whether each line is in a span, or among the blank lines above one. */
function markLines(lines: readonly Line[], spans: readonly Span[]): boolean[] {
  const marked = lines.map(() => false);
  for (let [start, end] of spans) {
    while (lines[start - 1]?.text.trim() === "") start--;
    marked.fill(true, start, end);
  }
  return marked;
}

async function without(change: FileChange, dropped: readonly AddedTest[]): Promise<Uint8Array | undefined> {
  const { path, before, after } = change;
  const nodes = dropped.flatMap(({ test }) => test ? [test.node] : []);
  const cuts = nodes.map((node) => emptiedGroup(node, nodes));
  const sharesLine = ({ source, start, end }: Tree): boolean =>
    /\S/.test(source.slice(source.lastIndexOf("\n", start) + 1, start)) ||
    !/^[ \t;]*(\r?\n|$|#|\/\/)/.test(source.slice(end));
  if (cuts.some(sharesLine)) return undefined;
  const file = decodeFile(path, after!);
  const spans = cuts.map(linesOf).map(([start, end]): Span => {
    while (/^\s*(\/\/|# |\/\*\*|\*[ /]|\*$)/.test(file.lines[start - 1]?.text ?? "")) start--;
    return [start, end];
  });
  const examples = dropped.flatMap(({ examples }) => examples ?? []);
  if (examples.some((span) => file.lines.slice(...span).some(({ text }) => /"""|'''/.test(text)))) return undefined;
  const marked = markLines(file.lines, [...spans, ...examples]);
  const bytes = encodeFile({ ...file, lines: file.lines.filter((_, at) => !marked[at]) });
  const left = path.endsWith(".go") ? await parseFile(path, textOf(bytes)) : undefined;
  if (!left) return bytes;
  const rest = decodeFile(path, bytes);
  const unused = markLines(rest.lines, unusedGoImports(left.root, textOf(before)).map(linesOf));
  return encodeFile({ ...rest, lines: rest.lines.filter((_, at) => !unused[at]) });
}

/** Go does not compile with an import that only a dropped test used. */
function unusedGoImports(root: Tree, original: string): Tree[] {
  const used = new Set(
    root.all().filter(({ role }) => role === "operand" || role === "package").map(({ text }) => text),
  );
  return root.all().filter((node) => {
    if (node.type !== "import_spec" || original.includes(node.text)) return false;
    const name = node.field("name")?.text ?? /(\w+)(?:[./]v\d+)?"$/.exec(node.text)?.[1] ?? "_";
    return !/^[_.]$/.test(name) && !used.has(name);
  });
}

/** The outermost class or suite that holds nothing but the tests to cut; else the test itself. */
function emptiedGroup(test: Tree, cut: readonly Tree[]): Tree {
  const group = test.ancestors().findLast((node) =>
    (isClass(node) || isSuite(node)) && testsIn(node).every((other) => cut.includes(other.node)) &&
    (isSuite(node) || node.field("body")?.parts.every((member) => cut.includes(member)))
  );
  return group ? wrapped(group) : test;
}
