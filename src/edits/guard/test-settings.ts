// The part of a build file or manifest that decides how the tests run.
import { posix } from "node:path";
import { parseJsonc } from "../../core/jsonc.ts";
import { parseToml } from "../../core/toml.ts";
import { blockEnd, maskLines } from "../text/masking.ts";

/** `called` are the file's scripts or targets that the test command reaches. */
type Reader = (text: string, called: readonly string[]) => unknown[];

export const MAKEFILE: RegExp = /^((GNU)?makefile|\.?justfile|.*\.mk)$/i;
const MAVEN =
  /<plugin>(?:(?!<\/plugin>)[^])*?(surefire|failsafe)[^]*?<\/plugin>|<(skip\w*Tests?|skipITs|(maven\.test|surefire)\.[\w.]+|test|testSourceDirectory|testFailureIgnore|(excludedG|g)roups|argLine|testExcludes)>[^]*?<\/\2>/g;
const MSBUILD =
  /<(IsTestProject|IsTestingPlatformApplication|VSTest\w+|RunSettings\w+|TestingPlatform\w+|EnableDefault\w*Items|DefaultItemExcludes)\b[^]*?<\/\1>|<Compile\s+Remove="[^"]*test[^>]*>|<Target\s+Name="VSTest"|Include="(Microsoft\.NET\.Test\.Sdk|[\w.]*(TestAdapter|runner\.visualstudio))"/gi;
const GRADLE =
  /^\s*(tasks\.)?(test\w*\s*(\{|\.)|(named|getByName|withType|register)\W+(test|Test)\b)|excludedTaskNames|sourceSets\W+test\b/;
const CMAKE =
  /^\s*((add_test|set_tests_properties|enable_testing|\w+_discover_tests|gtest_add_tests)\s*\(|(set_property\s*\(\s*TEST|include\s*\(\s*CTest|(set|option)\s*\(\s*(BUILD_TESTING|CMAKE_CTEST|CTEST_)|add_subdirectory\s*\(\s*tests?\b))|\bNDEBUG\b/i;

const READERS: readonly (readonly [RegExp, Reader])[] = [
  [/^(package|composer|deno)\.jsonc?$/, manifestSettings],
  [
    /^pyproject\.toml$/,
    (text) => valuesAt(parseToml(text), ["tool.pytest", "tool.tox", "project.entry-points.pytest11"]),
  ],
  [/^Cargo\.toml$/, cargoSettings],
  [/^(setup\.cfg|tox\.ini)$/, (text) => sections(text, /^\[/, /^\[(tool:pytest|pytest|testenv|tox)\b/)],
  [MAKEFILE, makeSettings],
  [/^vite\.config\.\w+$/, (text) => blocks(text, "javascript", /^\s*test\s*:/)],
  [/^pom\.xml$/, (text) => elements(text, MAVEN)],
  [/^(maven|jvm)\.config$/, (text) => text.split(/\s+/).filter((word) => /test|surefire|fail/i.test(word))],
  [/\.(cs|fs|vb)proj$|^Directory\.Build\.(props|targets)$/, (text) => elements(text, MSBUILD)],
  [/\.gradle(\.kts)?$/, (text) => blocks(text.replace(/(named|getByName)\(["']test["']/g, "$1(test"), "java", GRADLE)],
  [/^CMakeLists\.txt$|\.cmake$/, (text) => blocks(text.replace(/#\[\[[^]*?\]\]/g, ""), "python", CMAKE)],
  [/^meson\.build$/, (text) => blocks(text, "python", /^\s*test\s*\(/)],
  [/^Rakefile$/, (text) => sections(text, /^(?!end\b)[^\s#]/, /TestTask|RSpec::|^task\W+(test|spec|default)\b/)],
];
/** Settings that only register one more test. */
const REGISTERS =
  /^"\s*(add_test|test|enable_testing|\w+_discover_tests) ?\(|^\["test",\{("(name|path)":"[^"]*",?)+\}\]$/i;

/** Undefined for a file that holds no such settings. */
export function compareSettings(
  path: string,
  before: string,
  after: string,
  called: readonly string[],
): "same" | "grown" | "changed" | undefined {
  const reader = READERS.find(([name]) => name.test(posix.basename(path)))?.[1];
  if (!reader) return undefined;
  let old: string[], current: string[];
  try {
    [old, current] = [before, after].map((text) =>
      text ? reader(text, called).map((item) => JSON.stringify(item)) : []
    );
  } catch {
    // A file that does not parse is for the syntax guard to refuse, or for this edit to mend.
    return "same";
  }
  if (old.join() === current.join()) return "same";
  return old.join() === current.filter((item) => old.includes(item) || !REGISTERS.test(item)).join()
    ? "grown"
    : "changed";
}

export function scriptsOf(manifest: string): Record<string, unknown> {
  const { scripts, tasks } = Object(parseJsonc(manifest).value);
  return { ...scripts, ...tasks };
}

function cargoSettings(text: string): unknown[] {
  const manifest = parseToml(text);
  const keys = [
    "lib.test",
    "lib.doctest",
    "lib.harness",
    "package.autotests",
    "profile.test",
    "workspace.default-members",
  ];
  return [...valuesAt(manifest, keys), ...[Object(manifest).test ?? []].flat().map((test) => ["test", test])];
}

export interface MakeRule {
  readonly targets: readonly string[];
  readonly prerequisites: readonly string[];
  readonly lines: readonly string[];
}

export function makeRules(text: string): MakeRule[] {
  const rules = text.replace(/\\\r?\n/g, " ").matchAll(
    /^([^\s#=:][^#=:\n]*)::?(?!=)([^\n]*)((?:\r?\n(?:[ \t#].*)?(?=\r?\n|$))*)/gm,
  );
  return [...rules].map(([whole, targets, rest]) => ({
    targets: targets.trim().split(/\s+/),
    prerequisites: rest.split(/[;#]/)[0].split(/\s+/).filter(Boolean),
    lines: whole.split(/\r?\n/).filter((line) => !/^\s*(#|$)/.test(line)),
  }));
}

/** The rules that test, and the variables that steer them. A rule that only builds is code. */
function makeSettings(text: string, called: readonly string[]): unknown[] {
  const isTest = (target: string): boolean =>
    called.includes(target) || /^(check|[\w-]*tests?([_-][\w-]+)?|\.IGNORE|\.ONESHELL)$/.test(target);
  const rules = makeRules(text).filter(({ targets }) => targets.some(isTest)).flatMap(({ lines }) => lines);
  const variables = [...text.matchAll(/^(?:export |override )?([.\w]+)\s*[:+?!]*=.*/gm)].filter(([, name]) =>
    /^(SHELL|\.SHELLFLAGS|MAKEFLAGS|PYTEST_ADDOPTS|GOFLAGS)$/.test(name) ||
    rules.some((line) => {
      const at = line.search(new RegExp(`\\$[({]${name}[)}]`));
      return at >= 0 && (/TEST|CHECK|EXPECT|SKIP/i.test(name) || /^\s+[@-]*$/.test(line.slice(0, at)));
    })
  );
  return [...rules, ...variables.map(([line]) => line)];
}

function elements(xml: string, wanted: RegExp): string[] {
  return [...xml.replace(/<!--[^]*?-->/g, "").matchAll(wanted)].map(([element]) => element.replace(/\s+/g, " "));
}

function valuesAt(document: unknown, keys: readonly string[]): [string, unknown][] {
  return keys
    .map((key): [string, unknown] => [key, key.split(".").reduce((value, name) => Object(value)[name], document)])
    .filter(([, value]) => value !== undefined);
}

/** The test scripts, the scripts that those call, and the runners' own keys. */
function manifestSettings(text: string, called: readonly string[]): unknown[] {
  const { value: manifest, problem } = parseJsonc(text);
  if (problem) throw new SyntaxError(problem.message);
  const scripts = scriptsOf(text);
  const used = new Set(
    Object.keys(scripts).filter((name) =>
      /(^|\W)(pre|post)?tests?(\W|$)/.test(name) || called.includes(name) ||
      called.includes(name.replace(/^(pre|post)/, ""))
    ),
  );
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

/** Each outermost block whose first line matches. */
function blocks(text: string, language: string, opening: RegExp): string[] {
  const lines = text.split(/\r?\n/);
  const masked = maskLines(language, lines);
  const found: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    if (!opening.test(masked[at])) continue;
    const start = at;
    at = (blockEnd(masked, at) ?? lines.length) - 1;
    found.push(lines.slice(start, at + 1).join("\n"));
  }
  return found;
}
