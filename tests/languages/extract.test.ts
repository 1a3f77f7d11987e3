import assert from "node:assert/strict";
import * as fc from "fast-check";
import { StateError } from "../../src/core/errors.ts";
import { splitLines } from "../../src/core/text.ts";
import { extractFacts, ParseTimeout, syntaxErrors } from "../../src/languages/extract.ts";
import { withParser } from "../../src/languages/parser.ts";
import { CODE_LANGUAGES, isCode, languageOf } from "../../src/languages/registry.ts";
import { hidePreprocessor } from "../../src/languages/syntax/c-preprocessor.ts";
import { outline } from "./outline.ts";

const FIXTURES = new URL("../fixtures/languages/", import.meta.url);
const read = (name) => Deno.readTextFileSync(new URL(name, FIXTURES));
const names = async (language, text) => (await extractFacts(language, text)).definitions.map((it) => it.qualifiedName);

// Each language has a fixture named for it, in which `used_here` is code, and `in_string` and `in_comment` are not.
for (const language of Object.keys(CODE_LANGUAGES)) {
  const fixture = () =>
    read(
      [...Deno.readDirSync(FIXTURES)].find(({ name }) =>
        name.startsWith(`${language}.`) && languageOf(name) === language
      ).name,
    );

  Deno.test(`${language}: definitions and imports have exact spans, with either line ending`, async () => {
    const expected = splitLines(read(`${language}.outline`));
    assert.deepEqual(outline(await extractFacts(language, fixture())), expected);
    assert.deepEqual(outline(await extractFacts(language, fixture().replaceAll("\n", "\r\n"))), expected);
    assert.deepEqual(await syntaxErrors(language, fixture()), []);
  });

  Deno.test(`${language}: references come from code, not from comments or strings`, async () => {
    const { references } = await extractFacts(language, fixture());
    const line = splitLines(fixture()).findIndex((text) => text.includes("used_here")) + 1;
    assert.deepEqual(references.get("used_here"), [line]);
    assert.deepEqual(["in_string", "in_comment"].filter((name) => references.has(name)), []);
  });

  Deno.test(`${language}: damaged code yields spans that are ordered, nested and inside the file`, async () => {
    const source = fixture();
    const damage = fc.tuple(fc.nat(source.length), fc.nat(40), fc.constantFrom("", "(", "}", '"', "\n", "/*", "é😀"));
    const holds = fc.asyncProperty(damage, async ([at, length, insert]) => {
      const text = source.slice(0, at) + insert + source.slice(at + length);
      const { definitions } = await extractFacts(language, text);
      definitions.forEach((it, index) => {
        const lines = [1, it.startLine, it.declarationLine, it.signatureEndLine, it.endLine, splitLines(text).length];
        assert.deepEqual(lines, lines.toSorted((a, b) => a - b));
        assert.ok(it.parent < index && it.endLine <= (definitions[it.parent] ?? it).endLine);
      });
    });
    await fc.assert(holds, { seed: 1, numRuns: 40 });
  });
}

Deno.test("a path's extension decides its language", () => {
  const paths = [
    "a/b.pyi",
    "x.cts",
    "x.jsx",
    "x.H",
    "x.inl",
    "Rakefile",
    "README.md",
    "a.py/x",
    "q.sql",
    "x.constructor",
  ];
  const expected = ["python", "typescript", "javascript", "cpp", "cpp", "ruby", "markdown", "text", "text", "text"];
  assert.deepEqual(paths.map(languageOf), expected);
  assert.deepEqual(["go", "markdown", "text"].map(isCode), [true, false, false]);
});

Deno.test("characters outside ASCII shift no span and may be part of a name", async () => {
  const facts = await extractFacts("python", 'A = "😀😀"\ndef größe():\n    return maß("😀")\n');
  assert.equal(outline(facts)[1], "+ function größe 2 2 2 3 | def größe()");
  assert.deepEqual([...facts.references], [["maß", [3]]]);
});

Deno.test("a file with a syntax error yields the rest, and the error's line", async () => {
  const text = "def before():\n    pass\n\nx = = 1\n\ndef after():\n    pass\n";
  assert.deepEqual((await names("python", text)).filter((name) => name !== "x"), ["before", "after"]);
  assert.deepEqual((await syntaxErrors("python", text)).map(({ line }) => line), [4]);
  assert.deepEqual(await syntaxErrors("c", "int f() {\n  return 1\n}\n"), [{ line: 2, message: "missing `;`" }]);
  assert.deepEqual(await syntaxErrors("markdown", "((("), []);
});

Deno.test("Python's indentation is checked, though its grammar is lenient", async () => {
  const lines = async (text) => (await syntaxErrors("python", text)).map(({ line }) => line);
  assert.deepEqual(await lines("def f():\nreturn 1\n"), [1]);
  assert.deepEqual(await lines("def f():\n    a = 1\n      return a\n"), [3]);
  assert.deepEqual(await lines("class A:\n    def f():\n        pass\n  def g():\n      pass\n"), [4]);
  assert.deepEqual(await lines("\uFEFFa = 1; b = 2\nif a: b\ndef f():\n  # why\n\tpass\n"), []);
});

Deno.test("C++ macros that the grammar cannot read leave the definitions around them whole", async () => {
  const text = `class A {
    LIB_PRIVATE_UNLESS_TESTED:
      auto f(B b = {}) -> decltype(b.g(), void()) {
        LIB_TRY {} LIB_CATCH(...) {}
        ASSERT_THROWS(Client c("in_string"));
      }
      void g() {}
    };`;
  const { definitions, references } = await extractFacts("cpp", text);
  assert.deepEqual(definitions.map((it) => `${it.qualifiedName} ${it.startLine}-${it.endLine}`), [
    "A 1-8",
    "A.f 3-6",
    "A.g 7-7",
  ]);
  assert.deepEqual([references.has("Client"), references.has("in_string")], [true, false]);
  assert.deepEqual(await syntaxErrors("cpp", text), []);
});

Deno.test("hiding the preprocessor keeps every offset and line", () => {
  const pieces = [
    "A_B",
    "A_PUBLIC",
    "decltype",
    "SECTION",
    "#if X",
    "#else",
    "#endif",
    "#define",
    "template <",
    "= {}",
    "/*",
    "*/",
  ];
  const piece = fc.constantFrom(...pieces, ...'(){};:,>"\\ \n', "\r\n", "int f", "😀");
  const shape = (text) => text.split("\n").map((line) => line.length);
  const holds = fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (parts) => {
    assert.deepEqual(shape(hidePreprocessor(parts.join(""))), shape(parts.join("")));
  });
  fc.assert(holds, { seed: 1, numRuns: 5_000 });
});

Deno.test("Python has the same outline whether it is read by its lines or, being broken, by the grammar", async () => {
  const oddities = [
    "import a.b as c, \\",
    "    d; from . import (e as f,  # g",
    "    h)",
    "if x[1:2]: one = two = lambda three=3: 0; four: int",
    "[five, (six, seven)], eight = nine.ten = eleven = 1",
    "type Pair[T] = tuple[T, T]",
    "forêt: int = 1; importé = 2",
    "match one:",
    "    case [1]: import twelve",
    "    case _: thirteen = 13",
    "case: int = 1",
    'async def short(a={1: 2}) -> "x:y": "Doc."',
    "def outer():",
    '    "Not" "a docstring"',
    "    local = 1",
    "    class Inner:",
    "        field = 1",
    "        # Of the class.",
    "    # Of the function.",
    "# Of what follows.",
    "last == 1; final = 2",
    "",
  ].join("\n");
  for (const text of [read("python.py"), oddities]) {
    const [whole, broken] = [await extractFacts("python", text), await extractFacts("python", `${text}\npass\n)\n`)];
    assert.ok(whole.definitions.length > 5);
    assert.deepEqual([whole.definitions, whole.imports, whole.doc], [broken.definitions, broken.imports, broken.doc]);
  }
});

Deno.test("Python's f-strings may hold their own quotes, and a lone backslash may start a statement", async () => {
  const { references } = await extractFacts("python", 'f"{", ".join(label(row["unit price"]))}"\n');
  assert.deepEqual([...references.keys()], ["join", "label", "row"]);
  assert.deepEqual(await names("python", "\\\ndef f(): pass\n"), ["f"]);
});

Deno.test("a Python decorator with a comment belongs to its definition, and a lazy import counts", async () => {
  const { definitions, imports } = await extractFacts("python", "lazy from a import b\n@b  # noqa\ndef f(): pass\n");
  assert.deepEqual([definitions[0].startLine, definitions[0].doc, imports[0].names], [2, "", ["b"]]);
});

Deno.test("Python bodies end where they end, whatever their strings hold, and yield their references", async () => {
  const text = [
    "def first(a):",
    '    text = """',
    "def in_string(): ) # '",
    '"""',
    "    return a + \\",
    "used_here(f'{shown!r:>{width}} {{in_string}}', rb'\\'')  # in_comment \\",
    "def second():",
    "    prepare_everything()",
    "    if late: import tax",
    "(unpacked, together) = table[something_long]",
  ].join("\n");
  const { definitions, imports, references } = await extractFacts("python", text);
  const spans = definitions.map((it) => `${it.name} ${it.startLine}-${it.endLine}`);
  assert.deepEqual(spans, ["first 1-6", "second 7-9", "unpacked 10-10", "together 10-10"]);
  assert.deepEqual(imports.map(({ specifier }) => specifier), ["tax"]);
  const used = "a text used_here shown width prepare_everything late tax table something_long";
  assert.equal([...references.keys()].join(" "), used);
});

Deno.test("linkage ignores moved lines and changed bodies", async () => {
  const linkage = async (text) => (await extractFacts("python", text)).linkage;
  assert.equal(
    await linkage("import a\ndef f(): return 1\n"),
    await linkage("\n\nimport a\n\ndef f():\n  return g(2)\n"),
  );
  assert.equal(await linkage("print(1)\n"), "");
});

Deno.test("a parse stops at its deadline and the next starts clean", async () => {
  await assert.rejects(extractFacts("tsx", "<a<b<(".repeat(20_000), 1), ParseTimeout);
  assert.deepEqual(await names("tsx", "export function ok() {}\n"), ["ok"]);
});

Deno.test("a missing grammar is an error that names it", async () => {
  const isNamed = (error) => error instanceof StateError && /cobol parser/.test(error.message);
  await assert.rejects(withParser("cobol", "", 1000, (parse) => parse(() => {})), isNamed);
});

Deno.test("a parser that runs out of memory fails for that file and every later one", async () => {
  const script = `
    import { extractFacts } from "${import.meta.resolve("../../src/languages/extract.ts")}";
    for (const text of ["let a", "f(a, [b]);".repeat(200_000), "let a"]) {
      console.log(await extractFacts("javascript", text).then((facts) => facts.definitions.length, (error) => error.name));
    }`;
  const args = ["eval", "--v8-flags=--wasm-max-mem-pages=600", script];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args, env: { NO_COLOR: "1" } }).output();
  assert.deepEqual(splitLines(new TextDecoder().decode(stdout)), ["1", "StateError", "StateError"]);
});

Deno.test("the parser's memory is reused from file to file", async () => {
  const script = `
    import { extractFacts } from "${import.meta.resolve("../../src/languages/extract.ts")}";
    for (let file = 0; file < 60; file++) await extractFacts("javascript", "f(a, [b]);".repeat(2_000));
    console.log((await extractFacts("javascript", "function needle_fn() {}")).definitions[0].name);`;
  const args = ["eval", "--v8-flags=--wasm-max-mem-pages=600", script];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.equal(new TextDecoder().decode(stdout).trim(), "needle_fn");
});

Deno.test("a long commented-out block of Python neither stalls the parser nor moves what follows", async () => {
  const text = `def a():\n    pass\n${
    "# once this line was code, and now it is a comment\n".repeat(6_000)
  }def b():\n    pass\n`;
  const { definitions } = await extractFacts("python", text);
  assert.deepEqual(definitions.map(({ name, declarationLine }) => [name, declarationLine]), [["a", 1], ["b", 6_003]]);
});
