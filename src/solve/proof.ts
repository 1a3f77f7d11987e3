// One line on what proves a patch, and what is left to its reviewer.
import { count } from "../core/format.ts";
import { plural } from "../core/text.ts";
import { describeLines } from "../validation/execution.ts";
import { listed } from "../validation/targets.ts";
import type { ProofKind } from "../validation/types.ts";
import type { TestedEdit } from "./strategies/strategy.ts";

const DOES_THE_TASK = "that the change does what the task asks, which no test shows";

export function describeProof({ edit, verdict }: TestedEdit): string {
  const { status, proof, fixed, passed, tailoring, unreached, unwatched, dropped, stillFailing, isSeenOnce } = verdict;
  const flips = `${listed(fixed)} ${
    fixed.length === 1 ? "fails without the patch and passes" : "fail without the patch and pass"
  } with it`;
  const inAll = passed > 0 ? ` (${count(passed)} passed in all)` : "";
  const [shown, open] = ({
    failing_test: [flips + inAll, "that the fix holds beyond the tested inputs"],
    own_test: [`the model's own ${flips}${inAll}`, "that this test asks for what the task does"],
    lines_run: [`the tests run the changed lines and still pass${inAll}`, DOES_THE_TASK],
    rename: [`only names change, and the tests still pass${inAll}`, "uses of the old name that no test reaches"],
    files_used: [`the tests use the changed files and still pass${inAll}`, DOES_THE_TASK],
    nothing_to_run: [`the change cannot be executed, and the tests still pass${inAll}`, "the wording"],
    tests_only: [`the changed tests run and pass${inAll}`, "that they assert the right thing"],
    none: status === "partial" && fixed.length > 0
      ? [flips, `why ${listed(stillFailing)} did not pass`]
      : ["none", "all of the patch"],
  } satisfies Record<ProofKind, string[]>)[proof];
  const toCheck = [
    tailoring.length > 0 && "whether the code is made for the test",
    open,
    edit.editedTests.length > 0 && `the changes to ${edit.editedTests.join(", ")}`,
    dropped.length > 0 && `why the dropped ${dropped.length === 1 ? "test" : plural(dropped.length, "test")} failed`,
    unreached.length > 0 && `${describeLines(unreached)}, which no test reaches`,
    unwatched.length > 0 && `${unwatched.join(", ")}, whose lines cannot be watched`,
    isSeenOnce && "that the result repeats, as it was seen once",
  ];
  return `Proof: ${shown}. Still to check: ${toCheck.filter(Boolean).join("; ")}.`;
}
