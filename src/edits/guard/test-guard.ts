// Whether a change touches the tests, or what decides how they run.
import { posix } from "node:path";
import { decodeText } from "../../core/decode.ts";
import { parseJsonc } from "../../core/jsonc.ts";
import { isTestPath } from "../../core/path-kinds.ts";
import { parseToml } from "../../core/toml.ts";
import type { FileChange } from "../../workspace/file-change.ts";
import { blockEnd, maskLines } from "../text/masking.ts";

/** Files that steer the test run by merely existing. */
const TEST_CONFIGURATION: readonly RegExp[] = [
  /(^|\/)(conftest|noxfile|sitecustomize|usercustomize)\.py$|^(pytest|unittest)(\.py|\/.*)$/,
  /(^|\/)(\.?pytest\.(ini|toml)|\.rspec|\.mocharc\.\w+|phpunit\.(dist\.)?xml(\.dist)?|nextest\.toml|testng\.xml)$/,
  /(^|\/)((jest|vitest|ava|playwright|cypress|karma)\.(config|conf|setup|workspace)\b[^/]*|setupTests\.\w+)$/,
  /(^|\/)(__mocks__\/|junit-platform\.properties$|run_?tests?\.\w+$)|\.runsettings$/,
];
const SNAPSHOT = /(^|\/)__snapshots__\/|\.(snap|golden)$/;

/** For files that hold other things too: the part that concerns the tests. */
const TEST_SETTINGS: readonly (readonly [RegExp, (text: string) => unknown[]])[] = [
  [/^(package|composer|deno)\.jsonc?$/, manifestSettings],
  [/^pyproject\.toml$/, (text) => valuesAt(parseToml(text), ["tool.pytest", "tool.tox"])],
  [/^Cargo\.toml$/, (text) => valuesAt(parseToml(text), ["test", "lib.test", "lib.doctest", "package.autotests"])],
  [/^(setup\.cfg|tox\.ini)$/, (text) => sections(text, /^\[/, /^\[(tool:pytest|pytest|testenv|tox)\b/)],
  [/^((GNU)?makefile|justfile)$/i, (text) => sections(text, /^[^\s#]/, /^(check|[\w-]*tests?([_-][\w-]+)?) *:/)],
  [/^vite\.config\.\w+$/, (text) => blocks(text, "javascript", /^\s*test\s*:/)],
  [/_test\.go$/, (text) => blocks(text, "go", /^func TestMain\(/)],
];

export function testImpact({ path, before, after }: FileChange): "edits" | "adds" | undefined {
  if (TEST_CONFIGURATION.some((pattern) => pattern.test(path))) return "edits";
  const [oldText, newText] = [before, after].map((bytes) => bytes && decodeText(bytes)?.text);
  const settingsOf = TEST_SETTINGS.find(([name]) => name.test(posix.basename(path)))?.[1];
  if (settingsOf && settingsDiffer(settingsOf, oldText, newText)) return "edits";
  if (isTestPath(path) || SNAPSHOT.test(path)) return before ? "edits" : "adds";
  if (!path.endsWith(".rs")) return undefined;
  const [oldTests, newTests] = [oldText, newText].map((text) => blocks(text ?? "", "rust", RUST_TEST));
  if (oldTests.some((test) => !newTests.includes(test))) return "edits";
  return newTests.length > oldTests.length ? "adds" : undefined;
}

const RUST_TEST = /^\s*#\[(cfg\((all\()?test\b|(\w+::)?test\b)/;

function settingsDiffer(settingsOf: (text: string) => unknown[], before?: string, after?: string): boolean {
  const read = (text: string | undefined): string | undefined => {
    try {
      return JSON.stringify(text ? settingsOf(text) : []);
    } catch {
      return undefined;
    }
  };
  // A file that does not parse is for the syntax guard to refuse, or for this edit to mend.
  const [oldSettings, newSettings] = [read(before), read(after)];
  return oldSettings !== undefined && newSettings !== undefined && oldSettings !== newSettings;
}

function valuesAt(document: unknown, keys: readonly string[]): [string, unknown][] {
  return keys
    .map((key): [string, unknown] => [key, key.split(".").reduce((value, name) => Object(value)[name], document)])
    .filter(([, value]) => value !== undefined);
}

/** The test scripts, the scripts that those call, and the runners' own keys. */
function manifestSettings(text: string): unknown[] {
  const { value: manifest, problem } = parseJsonc(text);
  if (problem) throw new SyntaxError(problem.message);
  const scripts: Record<string, unknown> = { ...Object(manifest).scripts, ...Object(manifest).tasks };
  const used = new Set(Object.keys(scripts).filter((name) => /(^|\W)(pre|post)?tests?(\W|$)/.test(name)));
  for (const name of used) {
    for (const word of JSON.stringify(scripts[name]).split(/[^\w:.-]+/)) {
      if (Object.hasOwn(scripts, word)) used.add(word);
    }
  }
  return [
    ...[...used].sort().map((name) => [name, scripts[name]]),
    ...valuesAt(manifest, ["jest", "mocha", "ava", "vitest", "tap", "test", "exclude"]),
  ];
}

function sections(text: string, heading: RegExp, wanted: RegExp): string[] {
  let inside = false;
  return text.split(/\r?\n/).filter((line) => {
    if (heading.test(line)) inside = wanted.test(line);
    return inside && !/^\s*(#|$)/.test(line);
  });
}

/** Each outermost block whose first line matches, with the attributes above it. */
function blocks(text: string, language: string, opening: RegExp): string[] {
  const lines = text.split(/\r?\n/);
  const masked = maskLines(language, lines);
  const found: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    if (!opening.test(masked[at])) continue;
    let start = at;
    while (/^\s*#\[/.test(masked[start - 1] ?? "")) start--;
    while (at < lines.length - 1 && !/[{;]/.test(masked[at])) at++;
    at = (blockEnd(masked, at) ?? lines.length) - 1;
    found.push(lines.slice(start, at + 1).join("\n"));
  }
  return found;
}
