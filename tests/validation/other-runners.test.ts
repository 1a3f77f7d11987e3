import assert from "node:assert/strict";
import { testWith } from "../support/tools.ts";
import { suiteOf, under } from "./real-runner.ts";

testWith("go", "make")("go test names every test behind make, beside the user's own flags", async () => {
  using suite = suiteOf({
    "go.mod": "module demo\n\ngo 1.20\n",
    "a.go": "package demo\n",
    "a_test.go":
      '//go:build mine\npackage demo\nimport "testing"\nfunc TestA(t *testing.T) {}\nfunc TestSkip(t *testing.T) { t.Skip() }\n',
    "b/b_test.go": 'package b\nimport "testing"\nfunc TestB(t *testing.T) { t.Fail() }\n',
    "Makefile": "test:\n\tgo build . && go test -vet=off ./...\n",
  }, { GOFLAGS: "-tags=mine" });
  await suite.reports("make test", {
    passed: ["demo > TestA"],
    failed: ["demo/b > TestB"],
    skipped: ["demo > TestSkip"],
  });
  await suite.selectsFiles("go test -vet off ./...", ["b/b_test.go"], ["demo/b > TestB"]);
});

testWith("go")("a Go package that exits before its tests has passed none", async () => {
  using suite = suiteOf({
    "go.mod": "module demo\n\ngo 1.20\n",
    "a_test.go": 'package demo\nimport ("os"; "testing")\nfunc init() { os.Exit(0) }\nfunc TestA(t *testing.T) {}\n',
  });
  assert.match((await suite.reports("go test -vet=off ./...", {})).output, /^ok /m);
});

testWith("cargo-nextest")("nextest names every test, and one that exits the process has not passed", async () => {
  using suite = suiteOf({
    "Cargo.toml": '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": `#[test] fn ok() {}\n#[test] fn bad() { assert_eq!(1, 2) }\n#[test] #[ignore] fn later() {}
#[test] fn exits() { std::process::exit(0) }\n`,
    "tests/more.rs": "#[test] fn other() {}\n",
    "check.sh": "cargo nextest run --no-fail-fast --retries 1",
  });
  for (const command of ["cargo nextest run", "sh check.sh"]) {
    const { detail } = await suite.reports(command, {
      passed: ["demo > ok", "demo::more > other"],
      failed: ["demo > bad"],
      skipped: ["demo > later", "demo > exits"],
    });
    assert.match(detail("demo > bad"), /panicked at src\/lib\.rs:2[^]*left: 1/);
  }
  await suite.selects("cargo nextest run", ["demo > bad"]);
  await suite.selectsFiles("cargo nextest run", ["tests/more.rs"], ["demo::more > other"]);
  await suite.selectsFiles("cargo test -q", ["tests/more.rs"], ["other"]);
});

testWith("rspec")("RSpec names every example, even behind a script, and one that exits has not passed", async () => {
  using suite = suiteOf({
    ".rspec": "--format progress\n--fail-fast\n",
    "spec/a_spec.rb": `RSpec.describe "cart" do
  it("adds (twice)") { puts "noise"; expect(1).to eq 2 }
  it("later") { skip }
  context("#tax") { it { expect(1).to eq 1 } }
end`,
    "spec/b_spec.rb": 'RSpec.describe("till") { it("opens") {} }',
    "odd/exit_spec.rb": 'RSpec.describe("till") { it("opens") {}; it("exits") { exit 0 } }',
    "odd/broken_spec.rb": "absent",
    "check.sh": "rspec --format progress",
  });
  const generated = "cart > #tax > is expected to eq 1";
  for (const command of ["rspec", "sh check.sh"]) {
    const outcomes = {
      passed: [generated, "till > opens"],
      failed: ["cart > adds (twice)"],
      skipped: ["cart > later"],
    };
    assert.match((await suite.reports(command, outcomes)).detail("cart > adds (twice)"), /expected: 2/);
  }
  await suite.selects("rspec", ["cart > adds (twice)", generated]);
  await suite.selectsFiles("rspec spec", ["spec/b_spec.rb", "odd/exit_spec.rb"], ["till > opens"]);
  await suite.reports("rspec odd/exit_spec.rb", { passed: ["till > opens"] });
  const { detail } = await suite.reports("rspec odd/broken_spec.rb", { failed: ["odd/broken_spec.rb"] });
  assert.match(detail("odd/broken_spec.rb"), /undefined local variable/);
});

testWith("phpunit")("PHPUnit names every test, and behind a script counts them", async () => {
  const file = (name, body) =>
    `<?php\nnamespace App;\nclass ${name} extends \\PHPUnit\\Framework\\TestCase {\n${body}\n}`;
  using suite = suiteOf({
    "tests/CartTest.php": file(
      "CartTest",
      `function testOk() { echo "noise"; $this->assertTrue(true); }
function testSkips() { $this->markTestSkipped(); }
/** @dataProvider rows */
#[\\PHPUnit\\Framework\\Attributes\\DataProvider('rows')]
function testRows($a) { $this->assertSame("a", $a); }
static function rows() { return [["a"], "it's [b]" => ["b"]]; }`,
    ),
    "tests/TillTest.php": file("TillTest", "function testOk() {}"),
    "odd/ExitTest.php": file("ExitTest", "function testExits() { exit(0); }"),
    "check.sh": "phpunit tests",
  });
  const [good, bad] = under("App\\CartTest::testRows with data set ", "#0", '"it\'s [b]"');
  const { detail } = await suite.reports("phpunit --stop-on-failure tests", {
    passed: ["App\\CartTest::testOk", "App\\TillTest::testOk", good],
    failed: [bad],
    skipped: ["App\\CartTest::testSkips"],
  });
  assert.match(detail(bad), /expected: 'a'\nactual: 'b'\n *tests\/CartTest\.php:8/);
  await suite.selects("phpunit tests", [bad], [good, bad]);
  await suite.selectsFiles("phpunit tests", ["tests/TillTest.php"], ["App\\TillTest::testOk"]);
  await suite.reports("phpunit odd", { skipped: ["App\\ExitTest::testExits"] });
  const quiet = await suite.run("sh check.sh");
  assert.deepEqual([quiet.counts, quiet.outcomes.failed], [[3, 1], [bad]]);
});

testWith("ctest")("CTest names every test, and one that it skips has not passed", async () => {
  using suite = suiteOf({
    "CTestTestfile.cmake": `add_test(Cart.ok true)
add_test("Cart.ok (not)" sh -c "echo boom; exit 1")
add_test(skips sh -c "exit 77")
add_test(off true)
set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 77)
set_tests_properties(off PROPERTIES DISABLED 1)
`,
    "check.sh": "ctest -j2",
  });
  for (const command of ["ctest", "sh check.sh"]) {
    const outcomes = { passed: ["Cart.ok"], failed: ["Cart.ok (not)"], skipped: ["skips", "off"] };
    assert.match((await suite.reports(command, outcomes)).detail("Cart.ok (not)"), /boom/);
  }
  await suite.selects("ctest", ["Cart.ok (not)"]);
});
