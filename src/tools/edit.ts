// The two tools that change one file.
import { plural, splitLines } from "../core/text.ts";
import { replaceString, writeText } from "../edits/from-strings.ts";
import { Refusal } from "../edits/refusal.ts";
import { isBlank } from "../edits/text/indentation.ts";
import { textsOf } from "../edits/text/text-file.ts";
import type { EditOutcome } from "../edits/types.ts";
import { lineCounts } from "./changes-text.ts";
import { relativeName } from "./locate.ts";
import type { Answer, EditableSite, Parameter, Tool } from "./tool.ts";

const FILE_PATH: Parameter = { type: "string", aliases: ["path", "file", "filename", "target_file"] };
/** A model that means to add a function often writes that function as the whole file. */
const MAX_UNREAD_LOSS = { share: 0.5, lines: 3 } as const;

export const edit: Tool<
  EditableSite,
  { file_path: string; old_string: string; new_string: string; replace_all?: boolean }
> = {
  name: "Edit",
  description:
    "Replace old_string, copied exactly from the file, with new_string. To add code, repeat old_string in new_string beside it.",
  aliases: ["edit_file", "str_replace", "replace", "search_replace", "replace_in_file"],
  parameters: {
    file_path: FILE_PATH,
    old_string: { type: "string", aliases: ["old_str", "old_text", "old", "search"] },
    new_string: { type: "string", aliases: ["new_str", "new_text", "new", "replace", "replacement"] },
    replace_all: { type: "boolean", isOptional: true },
  },
  async run({ file_path, old_string: old, new_string: fresh, replace_all: everywhere }, site): Promise<Answer> {
    const name = relativeName(file_path, site);
    const outcome = await site.edit(async (draft) => void await replaceString(draft, name, { old, fresh, everywhere }));
    return answerTo(outcome, "Nothing changed: new_string is the same as old_string.");
  },
};

export const write: Tool<EditableSite, { file_path: string; content: string }> = {
  name: "Write",
  description: "Create a file, or replace all of one.",
  aliases: ["write_file", "create_file", "create", "write_to_file"],
  parameters: { file_path: FILE_PATH, content: { type: "string", aliases: ["contents", "text", "file_text", "code"] } },
  async run({ file_path, content }, site): Promise<Answer> {
    const name = relativeName(file_path, site);
    const outcome = await site.edit(async (draft) => {
      const file = await draft.has(name) ? await draft.read(name) : undefined;
      if (file && !site.isKnownWhole(file.path)) {
        checkLittleIsLost(file.path, textsOf(file), content, draft.scope.shownPaths.includes(file.path));
      }
      await writeText(draft, name, content);
    });
    return answerTo(outcome, "Nothing changed: the file already holds that.");
  },
};

function checkLittleIsLost(path: string, lines: readonly string[], content: string, isShown: boolean): void {
  const kept = new Set(splitLines(content).map((line) => line.trim()));
  const filled = lines.filter((line) => !isBlank(line));
  if (isShown && filled.every((line) => !/^\S|\b(def|func|fn|function)\b/.test(line) || kept.has(line.trim()))) return;
  const lost = filled.filter((line) => !kept.has(line.trim())).length;
  if (lost < MAX_UNREAD_LOSS.lines || lost <= filled.length * MAX_UNREAD_LOSS.share) return;
  throw new Refusal(
    `${path} already exists, and this would delete ${plural(lost, "line")} of it. ` +
      "To add or change a part, use Edit. To replace it all, Read all of it first.",
  );
}

function answerTo(outcome: EditOutcome, ifSame: string): Answer {
  if (outcome.kind === "rejected" && outcome.editsTests) {
    throw new Refusal(`${outcome.feedback} If the test itself is out of date, leave it, and say so at the end.`);
  }
  // Shown how a file would read, a small model takes it to read so.
  if (outcome.kind === "rejected" || outcome.kind === "malformed") {
    throw new Refusal(`${outcome.feedback}\nNothing was written.`);
  }
  if (outcome.kind !== "changes") throw new Refusal(ifSame);
  const [change] = outcome.changes;
  const summary = lineCounts(change);
  return { text: `${change.before ? "Edited" : "Created"} ${change.path} (${summary}).`, summary };
}
