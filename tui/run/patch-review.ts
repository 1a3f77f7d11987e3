import type { PatchAnswer, PatchReview } from "../../src/core/ask-user.ts";
import { count, oneLine, some } from "../../src/core/format.ts";
import { choice, type Option } from "../panels/choice.ts";
import { textField } from "../panels/text-field.ts";
import { bold, dim, green, hang, red, type Styled, yellow } from "../styled.ts";
import { patchLines } from "../views/diff.ts";
import { MARKS, quotedWhole, rowLines } from "../views/rows.ts";
import type { Asker } from "./asker.ts";

type Action = PatchAnswer["action"] | "output";

const VERDICTS: Readonly<Record<PatchReview["status"], Styled>> = {
  solved: green("Solved."),
  no_regression: green("No regression."),
  partial: yellow("Partly solved."),
  unverified: yellow("Unverified."),
};
const MAX_TEST_NAMES = 6;

/** The diff goes to the scrollback, where the terminal's own scrolling and search serve a long one. */
export async function reviewPatch({ display, signal }: Asker, review: PatchReview): Promise<PatchAnswer> {
  const { columns } = display.room;
  display.printAll([...patchLines(review.patch, columns), "", ...evidenceLines(review, columns)]);
  const title = `Apply this to ${some(review.files)}?`;
  const options: Option<Action>[] = [
    { key: "a", value: "apply", label: "Apply", note: "write it to your files" },
    { key: "r", value: "reject", label: "Reject", note: "say why, and the model tries again" },
    { key: "s", value: "save", label: "Save the patch", note: "keep it in a file, and change nothing" },
    ...review.output.trim() ? [{ key: "t", value: "output", label: "Show the test output" } as const] : [],
  ];
  // Enter alone applies only what the tests have shown to work.
  const initial = review.status === "solved" || review.status === "no_regression" ? 0 : 2;
  for (;;) {
    const action = await display.ask(
      signal,
      choice<Action>({ title, options, initial, onEscape: { value: "save", hint: "save" } }),
    );
    if (action === "apply" || action === "save") return { action };
    if (action === "output") {
      display.printAll(["", ...quotedWhole(review.output, display.room.columns)]);
      continue;
    }
    const question = {
      message: "What is wrong with it?",
      placeholder: "leave this empty to end the task",
      escapeHint: "back",
    };
    const remark = await display.ask(signal, textField(question));
    if (remark === undefined) continue;
    const detail = `rejected it${remark && `: ${oneLine(remark, 400)}`}`;
    display.print("", ...rowLines({ mark: MARKS.failed, label: "You", detail }, display.room.columns));
    return { action, remark };
  }
}

function evidenceLines({ status, summary, tests, flags }: PatchReview, columns: number): Styled[] {
  const named = (lead: Styled, names: readonly string[]): Styled[] => [
    ...names.slice(0, MAX_TEST_NAMES).flatMap((name) => hang(["  ", lead, " "], name, columns)),
    ...names.length > MAX_TEST_NAMES ? [dim(`    and ${count(names.length - MAX_TEST_NAMES)} more`)] : [],
  ];
  // That summary would only repeat the names below it.
  const verdict = status === "solved" && tests.fixed.length > 0 ? "No test that passed before fails." : summary;
  return [
    ...hang("  ", [bold(VERDICTS[status]), ` ${verdict}`], columns),
    ...named([MARKS.done, green(" now passes")], tests.fixed),
    ...named([MARKS.failed, red(" still fails")], tests.stillFailing),
    ...flags.flatMap((flag) => hang(["  ", MARKS.warning, " "], flag, columns)),
  ];
}
