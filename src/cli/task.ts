import { stripVTControlCharacters } from "node:util";
import type { Options } from "../app/form.ts";
import { linesOf, readUserFile, readUserText } from "../config/text-file.ts";
import { TEXT } from "../config/values.ts";
import { UsageError } from "../core/errors.ts";
import { abandonOnAbort } from "../present/interruption.ts";
import type { CommandLine } from "./command.ts";

export const TASK_ARGUMENT: Readonly<Record<string, string>> = {
  "[task]": "what to do, in words; - reads it from standard input",
};

export const TASK_FLAGS = {
  task_file: { type: TEXT, placeholder: "FILE", help: "read the task from a file" },
} as const satisfies Options;

const WAYS = "Give it as an argument, with --task-file FILE, or on standard input.";

/** Standard input is read only when no task was given, or when `-` asks for it. */
export async function readTask(line: CommandLine<typeof TASK_FLAGS>): Promise<string> {
  const { args: [argument], flags: { task_file } } = line;
  if (argument !== undefined && task_file) throw new UsageError("The task was given twice.", { hint: WAYS });
  const text = await textOfTask(line);
  // A task is often the coloured output of a test run.
  const task = linesOf(stripVTControlCharacters(text)).join("\n").trim();
  if (task) return task;
  throw new UsageError(task_file ? `The task file ${task_file} is empty.` : "There is no task.", { hint: WAYS });
}

async function textOfTask(line: CommandLine<typeof TASK_FLAGS>): Promise<string> {
  const { args: [argument], flags, stdio, prompter, signal } = line;
  const source = flags.task_file ?? argument;
  if (source === undefined && stdio.stdinIsTerminal) {
    if (!prompter || flags.yes) return "";
    return await prompter.text({ message: "What is the task?", check: (task) => task ? undefined : "Describe it." });
  }
  if (source === undefined || source === "-") {
    return await abandonOnAbort(readUserText(Deno.stdin.readable, "the task on standard input"), signal);
  }
  return flags.task_file ? await abandonOnAbort(readUserFile(source, "the task file"), signal) : source;
}
