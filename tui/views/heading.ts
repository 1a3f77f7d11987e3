import { basename } from "node:path";
import manifest from "../../deno.json" with { type: "json" };
import type { Settings } from "../../src/config/settings.ts";
import { count } from "../../src/core/format.ts";
import { plural, splitLines } from "../../src/core/text.ts";
import { accent, bold, dim, dotted, flow, green, hang, type Styled, styler } from "../styled.ts";

const LOGO = [styler("magenta")("█"), green("█"), accent("█"), dim("░░")];
const MAX_TASK_LINES = 12;

export function title(repo?: string): Styled {
  return [LOGO, " ", dotted([bold("cra"), dim(` ${manifest.version}`)], repo && basename(repo))];
}

export function settingsLines({ model, context_window, test_command }: Settings, columns: number): Styled[] {
  const parts = [model ?? "", ...context_window ? [`${count(context_window)} tokens`] : [], test_command ?? "no tests"];
  return flow(parts.map(dim), dim(" · "), columns - 6).flatMap((line) => hang(" ".repeat(6), line, columns));
}

export function taskLines(task: string, columns: number): Styled[] {
  const lines = splitLines(task);
  const shown = lines.length > MAX_TASK_LINES ? lines.slice(0, MAX_TASK_LINES - 1) : lines;
  const rest = lines.length - shown.length;
  return [
    "",
    ...hang(accent(bold("❯ ")), bold(shown.join("\n")), columns),
    ...rest > 0 ? [dim(`  and ${plural(rest, "more line")}`)] : [],
    "",
  ];
}
