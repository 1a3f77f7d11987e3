// The commands and keys of a session, in words.
import { table } from "../../src/core/format.ts";

export const SLASH_COMMANDS: Readonly<Record<string, string>> = {
  "ask QUESTION": "answer it from the code, and change nothing",
  "solve TASK": "make the change, test it, and show it to you",
  "plan TASK": "break it into steps that a quorum judges; edit nothing",
  diff: "show what this conversation has changed and not committed",
  commit: "commit that, with a drafted message",
  undo: "reverse the last change",
  apply: "apply a patch that was kept",
  "run COMMAND": "run it yourself; its output joins the next turn",
  resume: "take up an earlier conversation",
  new: "start a new conversation",
  inspect: "whether each task waits at its context: on or off",
  setup: "choose another model, window or test command",
  help: "list the keys and commands",
  quit: "leave",
};

const KEYS = [
  ["@", "name a file or a definition, which pins it to the context"],
  ["--FLAG", "before the text, sets a flag of `cra solve` for that turn"],
  ["tab", "make a question of a task, or a task of a question"],
  ["ctrl+j", "start a new line; a paste may have many"],
  ["↑ ↓", "go through what you wrote before"],
  ["enter", "while it works, queue a correction"],
  ["esc", "cancel the step that is running"],
  ["ctrl+x", "stop the whole task"],
  ["ctrl+o", "open a tool call, or print the last reply or test output"],
  ["ctrl+g", "print the diff so far"],
  ["ctrl+c", "leave"],
];

export function helpLines(): string[] {
  return table([...KEYS, ["", ""], ...Object.entries(SLASH_COMMANDS).map(([name, does]) => [`/${name}`, does])], "  ");
}
