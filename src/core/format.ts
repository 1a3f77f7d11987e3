// Numbers and lists for people. No Intl: its first use costs more than the rest of start-up.
import { splitLines } from "./text.ts";

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  return minutes < 60
    ? `${minutes} min ${Math.floor(ms / 1000) % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function size(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

export function count(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** To the minute, in the user's time zone. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

/** Enough of a task id for `cra show`. */
export function shortId(taskId: string): string {
  return taskId.slice(0, 8);
}

/** The first few names, and how many more there are. */
export function some(names: readonly string[], limit: number = 3): string {
  const rest = names.length - limit;
  return rest > 1 ? `${names.slice(0, limit).join(", ")} and ${count(rest)} more` : names.join(", ");
}

export function oneLine(text: string, width: number): string {
  const characters = [...text.trim().slice(0, width * 8).replace(/\s+/g, " ")];
  return characters.length > width ? `${characters.slice(0, width - 1).join("")}…` : characters.join("");
}

/** Lines of aligned columns. The last column is not padded. */
export function table(rows: readonly (readonly string[])[], indent: string = ""): string[] {
  const widths = rows[0]?.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0)) ?? [];
  return rows.map((row) => (indent + row.map((cell, column) => cell.padEnd(widths[column])).join("  ")).trimEnd());
}

export function indented(text: string, indent: string = "  "): string[] {
  return splitLines(text).map((line) => line && indent + line);
}
