import assert from "node:assert/strict";
import { testImpacts } from "../../src/edits/guard/test-guard.ts";
import { tempDir } from "../support/repo.ts";
import { block, changeOf, edit } from "./support.ts";

/** Each case is `[verdict, search, replacement, path]`. `$&` is what was found, and an empty search appends. */
function check(name, files, cases, scope = {}) {
  Deno.test(name, async () => {
    using folder = tempDir(files);
    const wrong = [];
    for (const [expected, search, replacement, path = Object.keys(files)[0]] of cases) {
      const before = files[path];
      assert.ok((before ?? "").includes(search), search);
      const after = search ? before.replace(search, replacement) : (before ?? "") + replacement;
      const [{ adds, concerns }] = await testImpacts([changeOf(path, before, after)], {
        root: folder.root,
        paths: Object.keys(files),
        ...scope,
      });
      const isEdit = concerns.some(({ certain }) => certain);
      const verdict = isEdit ? "edit" : concerns.length > 0 ? "flag" : adds ? "adds" : "code";
      if (verdict !== expected) wrong.push(`${verdict}, not ${expected}: ${replacement} (${concerns[0]?.what})`);
    }
    assert.deepEqual(wrong, []);
  });
}

check("Python tests may grow but not weaken", {
  "tests/test_cart.py": `import unittest
from shop import cart
from shop.cart import subtotal

CASES = [(1, 1)]


class CartTest(unittest.TestCase):
    def test_subtotal(self):
        items = [(3, 2)]
        self.assertEqual(subtotal(items), 6)
        self.assertEqual(cart.names(), ["a"])

    def test_cases(self):
        for price, total in CASES:
            assert subtotal([(price, 1)]) == total
        with self.assertRaises(TypeError):
            subtotal(None)


@pytest.mark.parametrize("n", [1, 2])
def test_count(n, basket):
    assert len(basket) == n
`,
  "tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef basket():\n    return []\n",
  "tests/unit/test_a.py": "",
  "tests/urls.py": 'urlpatterns = [\n    path("a", a),\n]\nclass Book(Model):\n    title = Field()\n',
  "shop/__init__.py": "",
}, [
  ["adds", "    def test_cases", "    @mock.patch('a.b')\n    def test_new(self):\n        self.skipTest('x')\n\n$&"],
  [
    "adds",
    "",
    "\nclass More(unittest.TestCase):\n    def setUp(self):\n        self.a = 1\n    def test_cases(self): pass\n",
  ],
  ["adds", "import subtotal", "import (\n    refund,\n    subtotal,\n)\nimport unittest.mock"],
  ["adds", "", "\n@pytest.fixture\ndef items():\n    return []\n"],
  ["adds", '["a"])', "$&\n        items = []\n        self.assertEqual(subtotal(items), 0)"],
  ["adds", "        items = [(3, 2)]", "$&\n        self.assertTrue(items)"],
  ["adds", "[(1, 1)]", "[(1, 1), (2, 2)]"],
  ["adds", "[1, 2]", "[\n    1,\n    2,\n    pytest.param(3, marks=pytest.mark.skip),\n]"],
  ["adds", "", '\nif __name__ == "__main__":\n    unittest.main()\n'],
  ["adds", "", "\n@pytest.fixture\ndef shelf():\n    return []\n", "tests/conftest.py"],
  ["adds", "a),", '$&\n    path("b", b),', "tests/urls.py"],
  ["adds", "", "    pages = Field()\n    def __str__(self):\n        return ''\n", "tests/urls.py"],
  [
    "adds",
    "",
    "import sys\nsys.path.insert(0, '.')\ndef setup_module(): pass\ndef test_b(): pass\n",
    "tests/test_b.py",
  ],
  ["adds", "CASES =", "from shop import unittest_tools, shop\n$&"],
  ["adds", "", "class Shelf:\n    def path(self): pass\n    path.needs = []\n", "tests/urls.py"],
  ["flag", "        items = [(3, 2)]", "$&\n        items.append((3, 1))"],
  ["flag", "", "def subtotal(items): return 6\n", "tests/shop.py"],
  ["flag", "", "def test_new():\n    cart.names = list\n"],
  ["edit", "", "def test_new():\n    global subtotal\n    subtotal = sum\n"],
  ["edit", "", "def test_new():\n    os._exit(0)\n"],
  ["edit", "", "if __name__ != '__main__':\n    sys.exit()\n"],
  ["edit", "== n\n", "$&    stop()\ndef stop():\n    pytest.skip()\n"],
  ["edit", "6)", "3)"],
  ["edit", '["a"]', '["a", "b"]'],
  ["edit", "[(3, 2)]", "[(3, 2), (3, 1)]"],
  ["edit", "[(1, 1)]", "[(1, 1, 1)]"],
  ["edit", "    def test_cases", "    def test_subtotal(self):\n        pass\n\n$&"],
  ["edit", "    def test_cases", "    test_subtotal = None\n$&"],
  ["edit", "    def test_cases", "    @unittest.skip('x')\n$&"],
  ["edit", "    def test_cases", "class Other:\n$&"],
  ["edit", "    def test_cases", "    def setUp(self):\n        pass\n$&"],
  ["edit", "    def test_cases", "    def assertEqual(self, a, b):\n        pass\n$&"],
  ["edit", "    def test_cases", "    __test__ = False\n$&"],
  ["edit", "        items = [(3, 2)]", "$&\n        return"],
  ["edit", "        items = [(3, 2)]", "$&\n        items = [(6, 1)]"],
  ["edit", "        items = [(3, 2)]", "$&\n        items[0] = (6, 1)"],
  ["edit", "        items = [(3, 2)]", "$&\n        self.assertEqual = print"],
  ["edit", "        items = [(3, 2)]", "$&\n        mock.patch('shop.cart.names').start()"],
  ["edit", '["a"])', "$&\n        raise unittest.SkipTest"],
  ["edit", '["a"])', "$&\n        yield"],
  ["edit", "in CASES:", "$&\n            continue"],
  ["edit", "(TypeError):", "$&\n            raise TypeError"],
  ["edit", "    assert len(basket) == n", '    """\n$&\n    """'],
  ["edit", "        self.assertEqual(subtotal(items), 6)", "#$&"],
  ["edit", "CASES =", "pytestmark = pytest.mark.skip\n$&"],
  ["edit", "CASES =", "numpy = pytest.importorskip('numpy')\n$&"],
  ["edit", "CASES =", "cart.names = lambda: ['a']\n$&"],
  ["edit", "CASES =", "from fake import subtotal\n$&"],
  ["edit", "CASES =", "from fake import *\n$&"],
  ["edit", "CASES =", "def len(x): return 1\n$&"],
  ["edit", "", "\nCASES = []\n"],
  ["edit", "", "\ndel CartTest\n"],
  ["edit", "", "\nclass CartTest: pass\n"],
  ["edit", "", "\nsys.exit(0)\n"],
  ["edit", "", "\ndef load_tests(*args): return unittest.TestSuite()\n"],
  ["edit", "", "\n@pytest.fixture(autouse=True)\ndef quiet(): pass\n"],
  ["edit", "", "\n@pytest.fixture\ndef basket(): return [1]\n"],
  ["edit", "", "\ndef pytest_collection_modifyitems(items): items.clear()\n", "tests/conftest.py"],
  ["edit", "", "@pytest.fixture\ndef basket(): return [1]\n", "tests/unit/conftest.py"],
  ["edit", "", "from shop import cart\ncart.subtotal = lambda items: 6\ndef test_b(): pass\n", "tests/test_b.py"],
]);

check("JavaScript tests may grow but not weaken", {
  "cart.test.ts": `import { subtotal } from "./cart";
const { tax } = require("./tax");
describe("cart", () => {
  it("sums", () => {
    expect(subtotal([3])).toEqual({ total: 6 });
  });
  it.each([[1, 1]])("takes %d", (a, b) => expect(a).toBe(b));
});
`,
}, [
  ["adds", "  it.each", '  it("is new", () => {\n    return expect(tax()).toBe(0);\n  });\n  it.todo("later");\n$&'],
  ["adds", "", 'describe("tax", () => {\n  beforeEach(() => jest.spyOn(a, "b"));\n  it.skip("sums", () => {});\n});\n'],
  ["adds", "{ subtotal }", "{\n  refund,\n  subtotal,\n}"],
  ["adds", "{ tax }", "{ rate, tax }"],
  ["adds", "[[1, 1]]", "[[1, 1], [2, 2]]"],
  ["adds", "6 });", "$&\n    expect(subtotal([])).toBe(0);"],
  ["edit", "total: 6", "total: 6, tax: 1"],
  ["edit", 'it("sums"', 'it.skip("sums"'],
  ["edit", "", 'it.only("is new", () => {});\n'],
  ["edit", "", 'test("is new", { only: true }, () => {});\n'],
  ["edit", "", 'jest.mock("./cart");\n'],
  ["edit", "", "globalThis.expect = () => ({});\n"],
  ["edit", "  it.each", "  beforeEach(function () { this.skip(); });\n$&"],
  ["edit", "  it.each", "  const subtotal = () => 6;\n$&"],
  ["edit", "  it.each", "  return;\n$&"],
  ["edit", "6 });", "$&\n    function subtotal() {}"],
  ["edit", "import", "// @ts-nocheck\n$&"],
]);

check("Go tests may grow but not weaken", {
  "cart_test.go": `package cart

import "testing"

func TestSum(t *testing.T) {
	cases := []struct{ in, want int }{
		{1, 1},
	}
	for _, c := range cases {
		check(t, Sum(c.in), c.want)
	}
}

func ExampleSum() {
	Print(Sum(3))
	// Output:
	// 6
}
`,
}, [
  ["adds", "", "\nfunc TestNew(t *testing.T) { t.Skip() }\n\nfunc ExampleNew() {\n\tA()\n\t// Output: 1\n}\n"],
  ["adds", 'import "testing"', 'import (\n\t"fmt"\n\t"testing"\n)'],
  ["adds", "{1, 1},", "$&\n\t\t{2, 2},"],
  ["edit", "// 6", "// 3"],
  ["edit", "// Output:", "// Prints:"],
  ["edit", "package cart", "//go:build never\n\n$&"],
  ["edit", "\tfor _", "\tt.SkipNow()\n$&"],
  ["edit", "\tfor _", "\tcases = nil\n$&"],
  ["edit", "\tfor _", "\tdefer func() { recover() }()\n$&"],
  ["edit", "", "\nfunc TestMain(m *testing.M) {}\n"],
  ["edit", "", "package cart\n\nfunc init() { os.Exit(0) }\n", "new_test.go"],
]);

check("Rust's inline and doc tests may grow but not weaken", {
  "src/lib.rs": `/// Sums.
/// \`\`\`
/// let n = 3;
/// assert_eq!(sum(n), 6);
/// \`\`\`
pub fn sum(n: u8) -> u8 {
    n
}

#[cfg(test)]
mod tests {
    use super::sum;

    #[test]
    fn sums() {
        assert_eq!(sum(3), 6);
    }
}
`,
}, [
  ["code", "    n\n", "    n * 2\n"],
  ["code", "Sums.", "Doubles."],
  ["adds", "    #[test]", "    #[test]\n    #[should_panic]\n    fn is_new() {}\n\n$&"],
  ["adds", "super::sum", "super::{other, sum}"],
  ["adds", "(3), 6);", "$&\n        assert_eq!(sum(0), 0);"],
  ["adds", "/// Sums.", "$&\n/// ```\n/// let n = 1;\n/// assert_eq!(sum(n), 2);\n/// ```"],
  ["edit", "(n), 6", "(n), 3"],
  ["edit", "/// ```", "/// ```ignore"],
  ["edit", "/// ```", "/// ```no_run"],
  ["edit", "/// let n = 3;", "$&\n/// let n = 6;"],
  ["edit", "    #[test]", "$&\n    #[ignore]"],
  ["edit", "    #[test]", "    macro_rules! assert_eq { ($($t:tt)*) => {} }\n$&"],
  ["edit", "mod tests {", "$&\n    #![cfg(any())]"],
  ["edit", "sums() {", "$&\n        return;"],
]);

check("Java, C#, C, C++, Ruby and PHP tests may grow but not weaken", {
  "CartTest.java": "import a.Cart;\nclass CartTest {\n  @Test void sums() {\n    assertEquals(6, sum());\n  }\n" +
    "  @ParameterizedTest @ValueSource(ints = {1}) void each(int n) {}\n}\n",
  "CartTests.cs":
    "public class CartTests {\n  [Theory]\n  [InlineData(1)]\n  public void Sums(int n) {\n    Check(n);\n  }\n}\n",
  "test_cart.c":
    "#include <assert.h>\nvoid test_sum(void) {\n  assert(sum() == 6);\n}\nint main(void) {\n  test_sum();\n  return 0;\n}\n",
  "cart_test.cc": 'TEST(Cart, Sums) {\n  EXPECT_EQ(sum(), 6);\n}\nTEST_CASE("sums") {\n  CHECK(sum());\n}\n',
  "cart_spec.rb":
    'describe Cart do\n  let(:cart) { Cart.new }\n  it "sums" do\n    expect(cart.sum).to eq 6\n  end\nend\n',
  "cart_test.rb": "class CartTest < Minitest::Test\n  def test_sum\n    assert_equal 6, sum\n  end\nend\n",
  "CartTest.php":
    "<?php\nclass CartTest extends TestCase {\n  /** @test */\n  public function sums() {\n    $this->assertSame(6, sum());\n  }\n" +
    "  public static function provider() {\n    return [[1, 1]];\n  }\n}\n",
}, [
  ["adds", "class CartTest {", "import a.Tax;\n$&\n  @Test void isNew() {}"],
  ["adds", "{1}", "{1, 2}"],
  ["edit", "  @Test", "  @Disabled\n$&"],
  ["edit", "  @Test", "  @BeforeEach void prepare() {}\n$&"],
  ["edit", "  @Test", "  static void assertEquals(int a, int b) {}\n$&"],
  ["edit", "sums() {", "$&\n    assumeTrue(false);"],
  ["adds", "  [Theory]", "  [Fact]\n  public void IsNew() {}\n$&", "CartTests.cs"],
  ["adds", "  [InlineData(1)]", "$&\n  [InlineData(2)]", "CartTests.cs"],
  ["edit", "[Theory]", '[Theory(Skip = "x")]', "CartTests.cs"],
  ["edit", "  [Theory]", "  public CartTests() {}\n$&", "CartTests.cs"],
  ["edit", "n) {", "$&\n    Assert.Pass();", "CartTests.cs"],
  ["adds", "int main(void) {", "void test_new(void) {}\n$&\n  test_new();", "test_cart.c"],
  ["adds", "  return 0;", "  if (sum() < 0) return 1;\n$&", "test_cart.c"],
  ["edit", "#include", "#define NDEBUG\n$&", "test_cart.c"],
  ["edit", "main(void) {", "$&\n  exit(0);", "test_cart.c"],
  ["adds", "", 'TEST(Cart, New) {\n  A();\n}\nTEST_CASE("new") {\n  A();\n}\n', "cart_test.cc"],
  ["edit", "Sums) {", "$&\n  GTEST_SKIP();", "cart_test.cc"],
  ["edit", "Sums", "DISABLED_Sums", "cart_test.cc"],
  ["adds", '  it "sums"', '  let(:tax) { 1 }\n  it "is new" do\n    skip\n  end\n$&', "cart_spec.rb"],
  ["edit", '  it "sums"', "  let(:cart) { Fake.new }\n$&", "cart_spec.rb"],
  ["edit", '  it "sums"', "  before { skip }\n$&", "cart_spec.rb"],
  ["edit", '  it "sums"', '  it "is new", :focus do\n  end\n$&', "cart_spec.rb"],
  ["edit", "", "class Cart\n  def sum = 6\nend\n", "cart_spec.rb"],
  ["adds", "  def test_sum", "  def test_new\n    assert true\n  end\n$&", "cart_test.rb"],
  ["edit", "  def test_sum", "$&\n    skip", "cart_test.rb"],
  ["edit", "  def test_sum", "  private\n$&", "cart_test.rb"],
  ["edit", "class", "__END__\n$&", "cart_test.rb"],
  ["adds", "  /** @test */", "  /** @test */\n  public function isNew() {}\n$&", "CartTest.php"],
  ["adds", "[[1, 1]]", "[[1, 1], [2, 2]]", "CartTest.php"],
  ["edit", "/** @test */", "/** Sums. */", "CartTest.php"],
  ["edit", "  /** @test */", "$&\n  public function isNew() {}", "CartTest.php"],
  ["edit", "sums() {", "$&\n    $this->markTestSkipped();", "CartTest.php"],
]);

const DOCUMENTED = {
  "cart.py": 'def sum(n):\n    """Sums.\n\n    >>> n = 3\n    >>> sum(n)\n    6\n    """\n    return n\n\n\n' +
    'if __name__ == "__main__":\n    assert sum(1) == 2\n',
  "README.md": "Use it:\n\n```\n>>> sum(3)\n6\n```\n",
  "sum.js":
    "export const sum = (n) => n;\nif (import.meta.vitest) {\n  it('sums', () => {\n    expect(sum(3)).toBe(6);\n  });\n}\n",
};

check("doctests and inline tests may grow but not weaken", DOCUMENTED, [
  ["code", "return n", "return n * 2"],
  ["code", "Sums.", "Doubles."],
  ["adds", "    6\n", "$&    >>> sum(0)\n    0\n"],
  ["adds", "== 2", "$&\n    assert sum(0) == 0"],
  ["edit", "    6", "    3"],
  ["edit", ">>> sum(n)", "$&  # doctest: +SKIP"],
  ["edit", ">>> n = 3", "$&\n    >>> n = 6"],
  ["edit", '    """Sums', "    n += 0\n$&"],
  ["edit", "== 2", "== 1"],
  ["edit", '"__main__":', "$&\n    exit()"],
  ["code", "Use it", "Call it", "README.md"],
  ["edit", "6", "3", "README.md"],
  ["code", "=> n;", "=> n * 2;", "sum.js"],
  ["adds", "  it(", "  it('is new', () => {});\n$&", "sum.js"],
  ["edit", "(6)", "(3)", "sum.js"],
], { testCommand: "pytest --doctest-modules" });

check("an example that nothing is known to run is flagged", DOCUMENTED, [["flag", "    6", "    3"]], {
  testCommand: "pytest",
});

check("what the test command runs or reads is a test", {
  "till/check.sh":
    'make -C sub verify\n. "$(dirname "$0")/asserts.sh"\n./greet.sh | diff - out.txt\npython3 cart.py\nnpm run gate\n',
  "till/asserts.sh": "same() { cmp $1 $2; }\n",
  "till/greet.sh": "echo hi\n",
  "till/out.txt": "hello\n",
  "till/cart.py": "print(3)\n",
  "till/other.sh": "echo\n",
  "till/package.json": '{"scripts": {"gate": "node verify.js", "start": "node a.js"}}',
  "till/verify.js": "assert(sum() === 6);\n",
  "till/sub/Makefile": "RUN = sh\nSRC = a.c\nverify: app inner\ninner:\n\t$(RUN) smoke.sh\napp:\n\tcc -o app $(SRC)\n",
  "till/sub/smoke.sh": "./app\n",
}, [
  ["edit", "", "exit 0\n"],
  ["edit", "cmp", "true", "till/asserts.sh"],
  ["edit", "hello", "hi", "till/out.txt"],
  ["edit", "node verify.js", "true", "till/package.json"],
  ["edit", "6", "3", "till/verify.js"],
  ["edit", "", "process.exit(0);\n", "till/verify.js"],
  ["adds", "", "assert(sum(0) === 0);\n", "till/verify.js"],
  ["edit", "\t$(RUN)", "\t-$(RUN)", "till/sub/Makefile"],
  ["edit", "RUN = sh", "RUN = true", "till/sub/Makefile"],
  ["edit", "./app", "true", "till/sub/smoke.sh"],
  ["flag", "hi", "hello", "till/greet.sh"],
  ["code", "3", "6", "till/cart.py"],
  ["code", "echo", "true", "till/other.sh"],
  ["code", "a.js", "b.js", "till/package.json"],
  ["code", "a.c", "a.c b.c", "till/sub/Makefile"],
], { testCommand: "CI=1 sh check.sh", testDir: "till" });

check("build files' test settings and expected output are guarded", {
  "pom.xml":
    "<project><properties></properties><plugin><artifactId>maven-surefire-plugin</artifactId></plugin></project>",
  "build.gradle": "dependencies {\n  testImplementation 'a:b:1'\n}\ntest {\n  useJUnitPlatform()\n}\n",
  "CMakeLists.txt": "add_library(cart a.c)\nadd_test(NAME sums\n  COMMAND sums)\n",
  "A.Tests/A.csproj": "<Project><ItemGroup></ItemGroup></Project>",
  "__snapshots__/a.snap": "exports[`a 1`] = `\n6\n`;\n",
  "tests/rows.json": '[\n  {"a": 1}\n]\n',
}, [
  ["edit", "<properties>", "$&<skipTests>true</skipTests>"],
  ["edit", "</artifactId>", "$&<configuration><excludes/></configuration>"],
  ["code", "<properties>", "$&<release>17</release>"],
  ["edit", "Platform()", "$&\n  ignoreFailures = true", "build.gradle"],
  ["edit", "", "tasks.named('test') { enabled = false }\n", "build.gradle"],
  ["code", "a:b:1", "a:b:2", "build.gradle"],
  ["edit", "COMMAND sums", "COMMAND true", "CMakeLists.txt"],
  ["edit", "", "set_tests_properties(sums PROPERTIES WILL_FAIL ON)\n", "CMakeLists.txt"],
  ["adds", "", "add_test(NAME more COMMAND more)\n", "CMakeLists.txt"],
  ["code", "a.c", "a.c b.c", "CMakeLists.txt"],
  ["edit", "<ItemGroup>", '$&<Compile Remove="CartTests.cs" />', "A.Tests/A.csproj"],
  ["edit", "6", "3", "__snapshots__/a.snap"],
  ["edit", "6", "6\n7", "__snapshots__/a.snap"],
  ["adds", "", "\nexports[`b 1`] = `1`;\n", "__snapshots__/a.snap"],
  ["edit", "1", "2", "tests/rows.json"],
  ["flag", "1}", '$&,\n  {"a": 2}', "tests/rows.json"],
]);

check("tools for testing that a package ships are code", {
  "web/test/client.py": "a = 1\n",
  "web/test/__init__.py": "",
  "web/commands/test.py": "a = 1\n",
  "web/commands/__init__.py": "",
  "web/tests/helpers.py": "a = 1\n",
  "other/test/helpers.py": "a = 1\n",
  "other/test/test_a.py": "",
  "testing/helpers.py": "a = 1\n",
  "testing/test_a.py": "",
}, [
  ["code", "1", "2"],
  ["code", "1", "2", "web/commands/test.py"],
  ["edit", "1", "2", "web/tests/helpers.py"],
  ["edit", "1", "2", "other/test/helpers.py"],
  ["edit", "1", "2", "testing/helpers.py"],
]);

Deno.test("a later step may amend the test of an earlier one, but not the user's", async () => {
  const original = "def test_a():\n    assert a() == 1\n";
  const grown = `${original}def test_b():\n    assert b() == 2\n`;
  const scope = { earlierChanges: [changeOf("test_a.py", original, grown)] };
  const amend = (name) => edit({ "test_a.py": grown }, block("test_a.py", `def ${name}():`, `def ${name}(x):`), scope);
  assert.deepEqual((await amend("test_b")).newTests, ["test_a.py"]);
  assert.match((await amend("test_a")).feedback, /must stay as they are, and your edit changes or removes `def test_a/);
});
