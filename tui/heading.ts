// What opens a session. It is drawn before Ink has loaded, and so holds no component.
import { basename } from "node:path";
import manifest from "../deno.json" with { type: "json" };
import type { Settings } from "../src/config/settings.ts";
import { count } from "../src/core/format.ts";
import { bold, cyan, dim, dotted, green, styled, type Text } from "../src/present/text.ts";

const LOGO = [styled("magenta", "█"), green("█"), cyan("█"), dim("░░")];

export const UNDER_TITLE = "      ";
export const PROMPT: Text = cyan(bold("❯ "));
export const INVITATION = "A question? What should change?";

export function title(repo: string): Text {
  return [LOGO, " ", dotted([bold("cra"), dim(` ${manifest.version}`)], basename(repo))];
}

export function settingsInBrief({ model = "", context_window, test_command = "no tests" }: Settings): Text[] {
  return [model, ...context_window ? [`${count(context_window)} tokens`] : [], test_command].map(dim);
}
