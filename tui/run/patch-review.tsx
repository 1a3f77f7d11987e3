import type { ReactElement } from "react";
import type { PatchAnswer, PatchReview } from "../../src/core/ask-user.ts";
import { oneLine, some } from "../../src/core/format.ts";
import { splitLines } from "../../src/core/text.ts";
import { HEADLINES } from "../../src/present/solve-text.ts";
import { bold, dim, green, red, type Text } from "../../src/present/text.ts";
import { Diff } from "../components/diff.tsx";
import { Hanging, Quoted } from "../components/layout.tsx";
import { Line } from "../components/line.tsx";
import { few, MARKS, Row } from "../components/row.tsx";
import { choose, write } from "../panels/ask.tsx";
import type { Option } from "../panels/choice.tsx";
import type { Asker } from "./asker.tsx";
import type { Calls } from "./calls.tsx";
import type { Steering } from "./steering.tsx";

type Action = PatchAnswer["action"] | "output" | "correct" | "calls";

interface Beside {
  readonly steering?: Pick<Steering, "queued" | "withdraw">;
  readonly calls?: Calls;
}

const MAX_TEST_LINES = 7;

/** The diff goes to the scrollback, where the terminal's own scrolling and search serve a long one. */
export async function reviewPatch(
  asker: Asker,
  review: PatchReview,
  { steering, calls }: Beside = {},
): Promise<PatchAnswer> {
  const { display } = asker;
  const late = oneLine(steering?.queued.join(" ") ?? "", 200);
  display.print("", <Diff patch={review.patch} />, "", <Evidence {...review} />);
  const title = `Apply this to ${some(review.files)}?`;
  const options: Option<Action>[] = [
    { key: "a", value: "apply", label: "Apply", note: "write it to your files" },
    { key: "r", value: "reject", label: "Reject", note: "say why, and the model tries again" },
    { key: "s", value: "save", label: "Save the patch", note: "keep it in a file, and change nothing" },
    ...review.output.trim() ? [{ key: "t", value: "output", label: "Show the test output" } as const] : [],
    ...calls?.count ? [{ key: "o", value: "calls", label: "Open a call" } as const] : [],
    ...late ? [{ key: "c", value: "correct", label: "Send your correction", note: late } as const] : [],
  ];
  // Enter alone applies only what the tests have shown to work.
  const initial = late ? options.length - 1 : review.status === "solved" || review.status === "no_regression" ? 0 : 2;
  for (;;) {
    const action = await choose(asker, { title, options, initial, escapeHint: "save" }) ?? "save";
    if (action === "apply" || action === "save") return { action };
    if (action === "correct") {
      display.print("", <Row label="You">{late}</Row>);
      return { action: "reject", remark: steering!.withdraw() };
    }
    if (action === "calls") {
      await calls!.browse(asker);
      continue;
    }
    if (action === "output") {
      display.print("", <Quoted lines={splitLines(review.output)} wrap="hard" />);
      continue;
    }
    const placeholder = "leave this empty to end the task";
    const remark = await write(asker, { message: "What is wrong with it?", placeholder });
    if (remark === undefined) continue;
    display.print("", <Row mark={MARKS.failed} label="You">rejected it{remark && `: ${oneLine(remark, 400)}`}</Row>);
    return { action, remark };
  }
}

function Evidence({ status, summary, tests, flags, proof }: PatchReview): ReactElement {
  const list = (lead: Text, items: readonly Text[]): ReactElement[] =>
    items.map((item, i) => <Hanging key={i} lead={["  ", lead, " "]}>{item}</Hanging>);
  // That summary would only repeat the names below it.
  const verdict = status === "solved" && tests.fixed.length > 0 ? "No test that passed before fails." : summary;
  return (
    <>
      <Line paddingLeft={2}>{bold(HEADLINES[status])} {verdict}</Line>
      {list([MARKS.done, green(" now passes")], few(tests.fixed, MAX_TEST_LINES))}
      {list([MARKS.failed, red(" still fails")], few(tests.stillFailing, MAX_TEST_LINES))}
      {list(MARKS.warning, flags)}
      {proof && <Line paddingLeft={2}>{dim(proof)}</Line>}
    </>
  );
}
