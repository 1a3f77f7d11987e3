import { posix } from "node:path";
import { familyOf } from "../../../edits/text/masking.ts";
import { languageOf } from "../../../languages/registry.ts";

/** What stands before and after the subject's name in that of its test file. */
const AFFIXES = /^(tests?[_-]|Test(?=[A-Z]))?(.+?)([._-](?:tests?|spec)|Tests?)?$/;

/** Where each language's usual runner looks, for a project that has no test to go by. */
const CUSTOMS: Readonly<Record<string, (folder: string, name: string, extension: string) => string>> = {
  python: (_, name) => `test_${name}.py`,
  javascript: (folder, name, extension) => posix.join(folder, `${name}.test${extension}`),
  go: (folder, name) => posix.join(folder, `${name}_test.go`),
  rust: (_, name) => `tests/${name}.rs`,
  java: (folder, name) => posix.join(folder.replace(/(^|\/)src\/main\//, "$1src/test/"), `${name}Test.java`),
  ruby: (_, name) => `test/test_${name}.rb`,
  php: (_, name) => `tests/${name}Test.php`,
};

/** A path for the tests of `subject`, named and placed as the test file `model` is. */
export function newTestPath(subject: string, model: string | undefined, paths: readonly string[]): string | undefined {
  const { dir, name: stem, ext } = posix.parse(subject);
  const name = /^(__init__|index|mod)$/.test(stem) && dir ? posix.basename(dir) : stem;
  const family = familyOf(languageOf(subject));
  // In Go and Java the folder is the package.
  if (!model || family === "go" || (family === "java" && /(^|\/)src\/main\//.test(subject))) {
    return CUSTOMS[family]?.(dir, name, ext);
  }
  const like = posix.parse(model);
  const [, before = "", tested, after = ""] = AFFIXES.exec(like.name)!;
  const isBeside = (before + after !== "") && paths.includes(posix.join(like.dir, tested + like.ext));
  const prefix = before + after === "" && family === "python" ? "test_" : before;
  return posix.join(isBeside ? dir : like.dir, prefix + name + after + like.ext);
}
