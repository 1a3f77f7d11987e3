import assert from "node:assert/strict";
import { definitionIsComplete } from "../../src/edits/place/completion.ts";
import { partReasoning } from "../../src/models/reasoning.ts";

/** The path, what must be let through, and the waste that follows it. */
const REPLIES = [
  ["a.py", "def f(x):\n    y = 1\n\n    return y\n", "```"],
  ["a.py", "Here it is:\n```python\nimport os\ndef f(\n    x,\n):\n    return '''\nprint(1)\n```\n'''\n", "```"],
  ["a.py", "def f(x):\n    return g(x)\n\nimport os\nLIMIT = 1\n@cache\ndef g(x):\n    return 1\n\n", "print(f(1))\n"],
  ["a.py", "def f(self):\n        return 1\n\n    def g(self):\n        return 2\n", "def test_f():\n"],
  ["a.py", "def f(x):\n    return 1\n", "def f(x):\n"],
  ["a.py", "<think>\ndef f():\n    pass\nNo.\n</think>\ndef f():\n    return 1\n", "This fixes it.\n"],
  ["a.ts", "function f() {\n  return `\n}\n`;\n}\nconst g = (n) => {\n  return n;\n};\n", "console.log(f());\n"],
  ["a.js", "f(a) {\n    if (a) {\n    }\n  }\n  g() {\n    go();\n  }\n", "test('f', () => {\n"],
  ["a.go", "func (c *C) F() int {\n\treturn g()\n}\n\nfunc g() int {\n\treturn 1\n}\n", "func main() {\n"],
  ["a.rs", "pub fn f<T>(x: T) -> char\nwhere\n    T: Copy,\n{\n    '}'\n}\n", "#[cfg(test)]\nmod tests {\n"],
  ["a.c", "int f(void)\n{\n  return g();\n}\nstatic int\ng(void)\n{\n  return 1;\n}\n", "int main() {\n"],
  ["A.cs", "public int F()\n{\n  return G();\n}\nprivate int G() => 2;\n", "Console.WriteLine(F());\n"],
  ["A.java", "public List<T> f() {\n  return g();\n}\n@Nullable\nList<T> g() {\n  return null;\n}\n", "```"],
  ["a.rb", "def f\n  if x\n    g\n  end\nend\n\nprivate\n\ndef g\n  1\nend\n", "puts f\n"],
  ["a.rb", "def f\n  y + g\nend\n\nattr_reader :y\nN = 3\n\ndef g\n  N\nend\n", "puts f\n"],
  ["a.php", "public function f()\n{\n  return 1;\n}\n", "echo f();\n"],
];

Deno.test("a reply is complete once it runs on, and at no point before", () => {
  for (const [path, wanted, waste] of REPLIES) {
    for (let end = 0; end <= wanted.length; end++) {
      assert.equal(definitionIsComplete(path, partReasoning(wanted.slice(0, end)).text), false, wanted.slice(0, end));
    }
    assert.equal(definitionIsComplete(path, partReasoning(wanted + waste).text), true, wanted + waste);
  }
});
