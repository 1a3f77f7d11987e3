import type { Entry } from "./entries.ts";
import { formatTomlValue } from "../core/toml.ts";
import { readToml, type Statement, trailingComment } from "./toml.ts";

/** Sets one key of one table, and leaves every other line, and the comment on that line, as it was. */
export function setTomlValue(lines: readonly string[], [table, key]: readonly string[], value: unknown): string[] {
  const { statements } = readToml(lines);
  const isTarget = (entry: Entry): boolean => entry.path.join(".") === `${table}.${key}`;
  const assignment = (statement: Statement, path: readonly string[], assigned: unknown): string =>
    `${/^\s*/.exec(lines[statement.start])![0]}${path.slice(statement.table.length).map(spellKey).join(".")} = ` +
    formatTomlValue(assigned);

  const holder = statements.find((statement) => statement.entries.some(isTarget));
  // A line under the header of a sub-table can set no key of the table around it.
  const neighbour = statements.findLast((statement) =>
    statement.table.length <= 1 && (statement.entries[0]?.path ?? statement.table)[0] === table
  );
  const statement = holder ?? neighbour;
  if (!statement) {
    return [...lines, ...lines.at(-1)?.trim() ? [""] : [], `[${table}]`, `${key} = ${formatTomlValue(value)}`];
  }

  const added = assignment(statement, [table, key], value);
  const isInlineTable = /^[^=]*=\s*\{/.test(lines[statement.start]);
  if (!holder && !isInlineTable) return lines.toSpliced(statement.end, 0, added);

  // An inline table cannot be added to from outside, so its keys are spelt out one to a line.
  const others = statement.entries.filter((entry) => !isTarget(entry));
  const comment = trailingComment(lines.slice(statement.start, statement.end).join("\n"));
  const rewritten = [...others.map((entry) => assignment(statement, entry.path, entry.value)), added + comment];
  return lines.toSpliced(statement.start, statement.end - statement.start, ...rewritten);
}

function spellKey(key: string): string {
  return /^[\w-]+$/.test(key) ? key : formatTomlValue(key);
}
