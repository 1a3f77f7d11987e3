// Which files belong to the tests as a whole. Unlike `isTestPath`, this looks at the files around them.
import { posix } from "node:path";
import { isTestName, isTestPath } from "../../core/path-kinds.ts";

/** Files that steer the test run by merely existing. */
const CONFIGURATION: readonly RegExp[] = [
  /(^|\/)(noxfile|sitecustomize|usercustomize)\.py$|^(pytest|unittest|doctest)(\.py|\/.*)$/,
  /(^|\/)(\.?pytest\.(ini|toml)|\.rspec|\.mocharc\.\w+|phpunit\.(dist\.)?xml(\.dist)?|nextest\.toml|testng\.xml)$/,
  /(^|\/)((jest|vitest|ava|playwright|cypress|karma)\.(config|conf|setup|workspace)\b[^/]*|setupTests\.\w+)$/,
  /(^|\/)(__mocks__\/|(junit-platform\.properties|xunit\.runner\.json|CTest\w+\.cmake|\.taprc)$)|\.runsettings$/,
  /(^|\/)META-INF\/services\/org\.(junit|testng)\./,
];
const EXPECTED_OUTPUT =
  /(^|\/)(__snapshots__|goldens?)\/|\.(snap|snapshot|ambr|golden|expected|stdout|stderr)$|\.(approved|verified|expected|golden)\.(txt|json|html|xml|csv|md)$|(^|\/)expected([_-][^/]*)?(\.(txt|out|json|csv|log|html|xml)$|\/)/;

export function isTestConfiguration(path: string, paths: readonly string[]): boolean {
  if (/(^|\/)run_?tests?\.\w+$/.test(path)) return !inPackage(path, paths) || isTestPath(`${posix.dirname(path)}/`);
  return CONFIGURATION.some((pattern) => pattern.test(path));
}

export function isExpectedOutput(path: string): boolean {
  return EXPECTED_OUTPUT.test(path);
}

/** `texts` are the file's versions. A package may ship tools for testing, and those are code like any other. */
export function isTestFile(path: string, paths: readonly string[], texts: readonly string[]): boolean {
  if (isExpectedOutput(path) || isTestConfiguration(path, paths) || inFolderOfTests(path, paths)) return true;
  if (!isTestPath(path)) return false;
  const isOnlyNamedSo = path.endsWith(".py") && !path.endsWith("conftest.py") && inPackage(path, paths) &&
    !isTestPath(`${posix.dirname(path)}/`) && paths.some((other) => /^test(s|ing)?\//.test(other));
  return !isOnlyNamedSo || texts.some((text) => /^\s*(async )?def test|^assert\b/m.test(text));
}

function inPackage(path: string, paths: readonly string[]): boolean {
  return path.includes("/") && paths.includes(`${posix.dirname(path)}/__init__.py`);
}

/** A folder named `test` or `testing` is the tests' own if Python tests lie directly in it. */
function inFolderOfTests(path: string, paths: readonly string[]): boolean {
  return [...path.matchAll(/(?<=^|\/)test(ing)?\//g)].some((match) => {
    const folder = path.slice(0, match.index + match[0].length);
    return paths.some((other) =>
      other.startsWith(folder) && /^[^/]+\.py$/.test(other.slice(folder.length)) && isTestName(other)
    );
  });
}
