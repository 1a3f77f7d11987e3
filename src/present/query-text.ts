// The answers to queries, as lines that editors and grep can take.
import type { QueryResult } from "../app/use-cases/query.ts";
import { plural } from "../core/text.ts";
import type { SymbolHit } from "../knowledge/queries.ts";
import { cyan, dim, type Text } from "./text.ts";

export function queryLines(answer: QueryResult): readonly Text[] {
  switch (answer.query) {
    case "symbol":
      return answer.results.map((hit) => [cyan(`${hit.path}:${hit.start_line}`), ": ", titleOf(hit)]);
    case "refs":
    case "search":
      return answer.results.map(({ path, line, text }) => [cyan(`${path}:${line}`), `: ${text}`]);
    case "deps":
      return [...answer.results, ...answer.unresolved.map((name) => dim(`unresolved: ${name}`))];
    case "dependents":
    case "tests":
      return answer.results;
    case "cochange":
      return answer.results.map((hit) => [hit.path, dim(`  ${hit.together} of ${plural(answer.commits, "commit")}`)]);
    case "outline": {
      const { path, metadata, results } = answer;
      const purpose = metadata?.purpose ? `: ${metadata.purpose}${metadata.stale ? " (stale)" : ""}` : "";
      const rows = results.map((hit) => [`  ${hit.start_line}-${hit.end_line}`.padEnd(12), " ", titleOf(hit)]);
      return [[cyan(path), purpose], ...rows];
    }
    case "unresolved":
      return answer.results.map(({ path, specifier }) => [cyan(path), `: ${specifier}`]);
  }
}

function titleOf({ kind, name, qualified_name, signature }: SymbolHit): Text {
  const title = signature || `${kind} ${name}`;
  return qualified_name === name ? title : [title, dim(`  (${qualified_name})`)];
}
