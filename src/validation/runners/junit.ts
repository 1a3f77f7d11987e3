// For runners that report in files: Maven, Gradle, and whatever the command tells to write JUnit XML.
import { dirname, isAbsolute, join } from "node:path";
import { plainLine } from "../../exec/lines.ts";
import { lstatOrUndefined } from "../../workspace/inventory.ts";
import { isInside } from "../../workspace/relocate.ts";
import type { Runner, TestReport } from "./runner.ts";
import { Detail, Results, SEPARATOR } from "./results.ts";

const BUILD_FILE = /(^|\/)(pom\.xml|build\.gradle(\.kts)?|build\.sbt)$/;
const BUILD_REPORTS = [
  "target/surefire-reports",
  "target/failsafe-reports",
  "target/test-reports",
  "build/test-results",
];
const USUAL_REPORTS = ["junit.xml", "report.xml", "test-results.xml", "test-results", "test-reports", "reports"];
const MAX_REPORT_BYTES = 50_000_000;
const ENTITIES: Readonly<Record<string, string>> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

/** The reader of a runner whose output is of no use beside its reports. */
export const IN_REPORT_FILES: Runner["createReader"] = () => ({ read(): void {}, finish: () => undefined });

/** The class and the method in a reported name; a display name gives no method. */
export function javaTestOf(name: string): { owner: string; method?: string } | undefined {
  const [, owner, title] = /^([\w.$]+) > (.*)$/.exec(name) ?? [];
  return owner ? { owner, method: /^(\w+)(\([\w ,.[\]]*\)(\[\d+\])?)?$/.exec(title)?.[1] } : undefined;
}

export function classOfFile(path: string): string | undefined {
  return /(?:^|\/)src\/test\/\w+\/([\w/]+)\.(?:java|kt|groovy|scala)$/.exec(path)?.[1].replaceAll("/", ".");
}

/** Call it before the command runs, and its result afterwards: only reports written in between count. */
export function watchReports(
  root: string,
  paths: readonly string[],
  { command, folder = "" }: { readonly command: string; readonly folder?: string },
  clean: (line: string) => string,
): () => TestReport | undefined {
  const modules = paths.filter((path) => BUILD_FILE.test(path)).map(dirname);
  const built = modules.flatMap((module) => BUILD_REPORTS.map((reports) => join(root, module, reports)));
  // While its last reports are there, Gradle takes the tests to be up to date.
  for (const file of built.flatMap(xmlFilesAt)) {
    // A test may have left a link to a folder of the user's.
    if (isInside(Deno.realPathSync(root), Deno.realPathSync(file))) Deno.removeSync(file);
  }
  const named = [...USUAL_REPORTS, ...command.match(/[^\s=:;'"]+\.xml\b/g) ?? []];
  const places = [...built, ...named.map((path) => isAbsolute(path) ? path : join(root, folder, path))];
  const timeOf = (file: string): number | undefined => lstatOrUndefined(file)?.mtime?.getTime();
  const before = new Map(places.flatMap(xmlFilesAt).map((file) => [file, timeOf(file)]));
  return () => {
    const fresh = [...new Set(places.flatMap(xmlFilesAt))].filter((file) => timeOf(file) !== before.get(file));
    const documents = fresh.map((file) => Deno.readTextFileSync(file)).filter((xml) => xml.includes("<testsuite"));
    return documents.length > 0 ? parseJunit(documents.join("\n"), clean) : undefined;
  };
}

function xmlFilesAt(path: string): string[] {
  const info = lstatOrUndefined(path);
  if (!info?.isDirectory) return info?.isFile && path.endsWith(".xml") && info.size <= MAX_REPORT_BYTES ? [path] : [];
  return Array.from(Deno.readDirSync(path), ({ name }) => join(path, name)).sort().flatMap(xmlFilesAt);
}

function parseJunit(xml: string, clean: (line: string) => string): TestReport {
  const results = new Results();
  const escaped = xml.replace(
    /<!\[CDATA\[([^]*?)\]\]>|<!--[^]*?-->/g,
    (_, text = "") => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
  );
  const linesOf = (text: string): string[] => unescape(text).split("\n").map((line) => clean(plainLine(line)));
  for (const [, attributes, body = ""] of escaped.matchAll(element("testcase"))) {
    const parts = ["classname", "name"].map((key) => linesOf(attribute(attributes, key)).join(" "));
    const [failure] = body.matchAll(element("(?:failure|error)"));
    const detail = new Detail();
    if (failure) {
      for (const line of linesOf(failure[2]?.trim() || attribute(failure[1], "message"))) detail.add(line);
    }
    const outcome = failure ? "failed" : body.includes("<skipped") ? "skipped" : "passed";
    results.add(parts.filter(Boolean).join(SEPARATOR), outcome, { detail: detail.lines() });
  }
  return results.report();
}

function element(tag: string): RegExp {
  return new RegExp(`<${tag}((?:\\s+[\\w:.-]+\\s*=\\s*(?:"[^"]*"|'[^']*'))*)\\s*(?:/>|>([^]*?)</${tag}>)`, "g");
}

function attribute(attributes: string, key: string): string {
  return new RegExp(`\\s${key}\\s*=\\s*(["'])([^]*?)\\1`).exec(attributes)?.[2] ?? "";
}

function unescape(text: string): string {
  return text.replace(
    /&(?:#(\d{1,6}|x[\da-fA-F]{1,5})|(\w+));/g,
    (whole, code, name) => code ? String.fromCodePoint(Number(`0${code}`)) : ENTITIES[name] ?? whole,
  );
}
