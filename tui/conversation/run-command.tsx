// /run.
import { throwIfInterrupted } from "../../src/core/errors.ts";
import { oneLine } from "../../src/core/format.ts";
import { plural, splitLines } from "../../src/core/text.ts";
import { dim } from "../../src/present/text.ts";
import { Quoted } from "../components/layout.tsx";
import { type Call, CallRow } from "../run/calls.tsx";
import { busy } from "./busy.tsx";
import type { Conversation } from "./conversation.tsx";

const PRINTED_LINES = 40;
const MAX_ATTACHMENTS = 3;

/** Without a command it runs the tests. */
export async function runCommand(talk: Conversation, typed: string): Promise<void> {
  const { visit, visit: { display, project }, chosen } = talk;
  const command = typed || chosen.settings.test_command || (await project.config())?.test_command;
  if (!command) return talk.say("Put the command after it: /run git status");
  const [subject, since, latest] = [oneLine(command, 60), Date.now(), [] as string[]];
  const onLine = (line: string): void => void (latest.push(line) > PRINTED_LINES && latest.shift());
  const { exitCode, output } = await busy(
    visit,
    { label: "Run", detail: subject, escapeHint: "stop it", lines: () => latest },
    (signal) => project.checkout.run(command, onLine, { ...talk.call, signal }),
  );
  throwIfInterrupted(visit.signal);
  const summary = exitCode === null ? "stopped" : `exit code ${exitCode}`;
  const status = exitCode === null ? "stopped" : exitCode === 0 ? "done" : "failed";
  const call: Call = { name: "Run", subject, status, summary, output, duration_ms: Date.now() - since };
  talk.calls.add(call);
  const lines = splitLines(output);
  const skipped = lines.length - PRINTED_LINES;
  const above = skipped > 0 ? [dim(`${plural(skipped, "earlier line")}, which ctrl+o opens`)] : [];
  display.print(<CallRow {...call} />, <Quoted lines={[...above, ...lines.slice(-PRINTED_LINES)]} wrap="hard" />);
  const about = `The output of \`${subject}\``;
  // What it printed the last time is out of date.
  const others = talk.attachments.filter(({ name }) => !name.startsWith(about));
  const attachment = output.trim() ? [{ name: `${about} (${summary})`, text: output }] : [];
  talk.attachments = [...others, ...attachment].slice(-MAX_ATTACHMENTS);
}
