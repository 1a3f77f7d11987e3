// Topics that a project keeps in files of a known name.
import type { Domains } from "../types.ts";
import { contentTerms } from "../words.ts";
import { depthOf, matchGlob } from "./files.ts";

const DEFAULT_DOMAINS: Domains = {
  architecture: ["ARCHITECTURE.md", "README.md", "*_PATTERNS.md"],
  database: ["*_SCHEMA.md", "schema.sql", "migrations/*.sql"],
  patterns: ["*_PATTERNS.md", "PATTERNS.md"],
  conventions: ["CONVENTIONS.md", "STYLE.md", "CONTRIBUTING.md"],
  api: ["API.md", "*_API.md", "openapi.*"],
  testing: ["TESTING.md"],
  security: ["SECURITY.md"],
  deployment: ["DEPLOYMENT.md", "Dockerfile"],
};

/** Other words for the default topics. */
const ALIASES: Readonly<Record<string, readonly string[]>> = {
  architecture: ["architectural", "design"],
  database: ["schema", "db", "table", "migration"],
  conventions: ["guidelines"],
};

/** A topic's word must be this much of a need: "the database schema" is about the topic, a long question is not. */
const MIN_TOPIC_SHARE = 0.25;

/** The files of each topic that `need` is about, in the order of the topic's globs. */
export function domainFiles(need: string, paths: readonly string[], configured: Domains = {}): string[][] {
  const terms = contentTerms(need);
  return Object.entries({ ...DEFAULT_DOMAINS, ...configured }).flatMap(([topic, globs]) => {
    const names = [topic.replaceAll("_", " "), ...Object.hasOwn(ALIASES, topic) ? ALIASES[topic] : []];
    const said = names.map(contentTerms).filter((name) => name.every((term) => terms.includes(term))).flat();
    const isAbout = said.length > 0 &&
      (Object.hasOwn(configured, topic) || said.length >= terms.length * MIN_TOPIC_SHARE);
    const files = isAbout ? [...new Set(globs.flatMap((glob) => filesOf(glob, paths)))] : [];
    return files.length > 0 ? [files] : [];
  });
}

/** A plain name means the one nearest the top, and not the README of some vendored folder. */
function filesOf(glob: string, paths: readonly string[]): string[] {
  const found = matchGlob(glob, paths);
  return /[*?/]/.test(glob) ? found : found.filter((path) => depthOf(path) <= Math.min(2, depthOf(found[0])));
}
