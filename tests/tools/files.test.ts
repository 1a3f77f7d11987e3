import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { countTokens } from "../../src/core/tokens.ts";
import { bash, call, edit, read, together, work, write } from "../solve/agent-support.ts";
import { BUG, FIX, SHOP } from "../solve/support.ts";
import { tempDir } from "../support/repo.ts";

/** Makes the calls, four to a reply, and applies what they changed without any test. */
function make(calls, files = {}, settings = {}) {
  const script = Array.from(
    { length: Math.ceil(calls.length / 4) },
    (_, at) => together(...calls.slice(4 * at, 4 * at + 4)),
  );
  return work(script, { files: { ...SHOP, ...files }, testCommand: undefined, maxAttempts: 1, ...settings });
}

Deno.test("a wrong name or argument gets a lesson, and another agent's spelling works", async () => {
  using ran = await make([
    call("Teleport", {}),
    call("Raed", { file_path: "shop/cart.py" }),
    call("Edit", { file_path: "shop/cart.py", old_string: BUG }),
    call("Read", { file_path: ["a"] }),
    call("Read", { file_path: "shop/cart.py", offset: "soon" }),
    call("Bash", "[1, 2"),
    call("read_file", { path: "cart.py", offset: "3", limit: 1 }),
    call("str_replace", { filePath: "/testbed/shop/cart.py", old_str: BUG, new_str: FIX }),
  ]);
  assert.deepEqual(ran.statuses, [...Array(6).fill("invalid"), "done", "done"]);
  assert.match(ran.answers[0], /no tool "Teleport"\. The tools are Read, /);
  assert.match(ran.answers[1], /Read takes file_path, offset \(optional\)/);
  assert.match(ran.answers[2], /^new_string is missing\. Edit takes/);
  assert.match(ran.answers[4], /^offset must be a whole number/);
  assert.equal(ran.answers[6], `==> shop/cart.py (lines 3-3 of 7) <==\n${BUG}\n[Read on with offset 4.]`);
});

Deno.test("Read gives a long file's start, its outline and where to resume, within its room", async () => {
  const long = Array.from({ length: 150 }, (_, at) => `def step_${at}(x):\n${"    x += 1\n".repeat(8)}\n`).join("");
  const files = {
    "long.py": long,
    "wide.js": `x = "${"Q".repeat(300_000)}"`,
    "a.bin": new Uint8Array([0, 1, 0, 255, 0, 0]),
  };
  const calls = [read("long.py"), read("wide.js"), read("a.bin"), read("shop"), read("long.py", { offset: 9_000 })];
  using ran = await make(calls, files);
  assert.match(
    ran.answers[0],
    /^==> long.py \(lines 1-\d+ of 1500\)[^]*Read on with offset \d+[^]*1491-1499 step_149$/,
  );
  assert.ok(ran.answers.every((answer) => countTokens(answer) <= 16_384 * 0.16));
  assert.match(ran.answers[1], /Q \[… cut …\] Q/);
  assert.deepEqual(ran.answers.slice(2), [
    "a.bin is not a text file.",
    "shop/__init__.py\nshop/cart.py",
    "long.py has only 1,500 lines.",
  ]);
});

Deno.test("no tool leaves the workspace or shows a withheld file", async () => {
  using outside = tempDir({ "key.txt": "outside-canary" });
  const files = {
    ".craignore": "pricing.py\n",
    "pricing.py": "MARGIN = 'ignored-canary-4711'\n",
    ".env": "A_KEY=env-canary-0815\n",
  };
  const prepare = (repo) => {
    Deno.symlinkSync(outside.root, repo.path("side"));
    Deno.symlinkSync("pricing.py", repo.path("alias.py"));
  };
  const refused = [
    ...[outside.path("key.txt"), "side/key.txt", "../x", "pricing.py", "alias.py", ".env", ".git/config"].map((path) =>
      read(path)
    ),
    ...[outside.path("new.txt"), "side/new.txt", "pricing.py", ".craignore", ".git/hooks/x"].map((path) =>
      write(path, "x")
    ),
    edit("MARGIN = 1", "MARGIN = 2", "pricing.py"),
  ];
  const asked = [
    call("Glob", { pattern: "*.py" }),
    call("Search", { query: "MARGIN" }),
    bash("cat -n pricing.py .env; base64 pricing.py"),
  ];
  using ran = await make([...refused, ...asked], files, { prepare });
  assert.deepEqual(ran.statuses.slice(0, refused.length), refused.map(() => "failed"));
  assert.doesNotMatch(ran.prompts.join("\n"), /canary|TUFSR0lO/);
  assert.doesNotMatch(ran.answers[refused.length], /pricing/);
  assert.ok(!existsSync(outside.path("new.txt")));
});

Deno.test("Glob sees the agent's own files, and looks in every folder where the top has no match", async () => {
  const globs = ["**/*.{py,md}", "test_*", "*", "*.rs"].map((pattern) => call("Glob", { pattern }));
  using ran = await make([write("docs/new.md", "# New"), bash("rm shop/__init__.py"), ...globs]);
  assert.deepEqual(ran.answers.slice(2, 5), [
    "docs/new.md\nshop/cart.py\ntests/__init__.py\ntests/test_cart.py",
    "tests/test_cart.py",
    "docs/ (1 file)\nshop/ (1 file)\ntests/ (2 files)",
  ]);
  assert.match(ran.answers[5], /^No file matches/);
});

Deno.test("Edit takes a string as models write it, and touches nothing else", async () => {
  const cases = [
    ["a = f(1,\r\n  2) + 3\r\nb = 1\r\n", ["1,\n  2)", "4,\n  5)"], "a = f(4,\r\n  5) + 3\r\nb = 1\r\n"],
    ["x = 1\nmax = 1\nx = 10\n", ["x = 1", "x = 2"], "x = 2\nmax = 1\nx = 10\n"],
    ["n = n + 1\nlen(n)\n", ["n", "count", { replace_all: true }], "count = count + 1\nlen(count)\n"],
    ["a = 1\nb = 2\nc = 3", ["b = 2\n", ""], "a = 1\nc = 3"],
    ["a = 1\nb = 2", ["b = 2", "b = 2\nc = 3"], "a = 1\nb = 2\nc = 3"],
    ["def f(x):\n    return x\n", ["return x", "x += 1\nreturn x"], "def f(x):\n    x += 1\n    return x\n"],
    ["def f(x):\n    return x\n", ["return x", "x += 1\n    return x"], "def f(x):\n    x += 1\n    return x\n"],
    ["def f(x):\n    return x\n", ["return x", "return x\n\n\ny = 1"], "def f(x):\n    return x\n\n\ny = 1\n"],
    ["def f(x):\n    return x\n", ["     2\t    return x", "     2\t    return -x"], "def f(x):\n    return -x\n"],
    ['a = "1"\nb = 2\n', ['a = \\"1\\"\\nb = 2', 'a = \\"1\\"\\nb = 3'], 'a = "1"\nb = 3\n'],
    ['a = "$1"\n', ['"$1"', '"$& \\n"'], 'a = "$& \\n"\n'],
  ];
  const files = Object.fromEntries(cases.map(([text], at) => [`m${at}.py`, text]));
  using ran = await make(cases.map(([, [old, fresh, rest]], at) => edit(old, fresh, `m${at}.py`, rest)), files);
  assert.deepEqual(cases.map((_, at) => ran.repo.read(`m${at}.py`)), cases.map(([, , result]) => result));
});

Deno.test("an edit that is ambiguous, misses, breaks the syntax, omits code or weakens a test is refused at once", async () => {
  using ran = await make([
    edit("for price, quantity", "for p, q"),
    edit("return total", "return 1"),
    edit(BUG, "    return sum(price for"),
    edit("15)", "5)", "tests/test_cart.py"),
    edit("", "x = 1"),
    write("shop/cart.py", "def refund(fee):\n    return -fee\n"),
    write("shop/tax.py", "def rate():\n    # ... rest of the code ...\n    return 1\n"),
    write("data.json", "{broken"),
    edit(BUG, FIX, "shop/carts.py"),
  ]);
  const lessons = [
    /2 places of shop\/cart.py, at lines 3, 7.*replace_all/,
    /This old_string line is not in shop\/cart.py[^]*return sum/,
    /breaks the syntax of shop\/cart.py/,
    /must stay as they are/,
    /old_string is empty/,
    /would delete 5 lines/,
    /leaves something out/,
    /breaks the syntax of data.json/,
    /does not exist\. Did you mean shop\/cart.py\?/,
  ];
  lessons.forEach((lesson, at) => assert.match(ran.answers[at], lesson));
  assert.equal(ran.result.status, "no_change");
});

Deno.test("Write replaces a file that was read, in its own encoding and line endings", async () => {
  const latin1 = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
  using ran = await make([read("menu.py"), write("menu.py", "# crème\nz = 1\n")], {
    "menu.py": latin1("# crème\r\na = 1\r\nb = 2\r\nc = 3\r\n"),
  });
  assert.deepEqual(Deno.readFileSync(ran.repo.path("menu.py")), latin1("# crème\r\nz = 1\r\n"));
});

Deno.test("Bash keeps a failure from the middle of a flood, and stops a command that hangs", async () => {
  const flood = bash("seq 9000; echo 'ValueError: bad price'; seq 9000; exit 3");
  using ran = await make([flood, bash("printf '\\033[31mred\\n'; pwd"), bash("sleep 60")], {}, { timeoutSeconds: 2 });
  assert.match(ran.answers[0], /^1\n[^]*ValueError: bad price[^]*9000\n\[exit code 3\]$/);
  assert.deepEqual(ran.answers.slice(1), ["red\n.", "No output, stopped after 2 s."]);
});
