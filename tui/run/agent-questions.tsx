// What an agent's run asks: how to go on after a stopped step, and whether a command may run unconfined.
import type { AskUser, StopAnswer } from "../../src/core/ask-user.ts";
import { splitLines } from "../../src/core/text.ts";
import { bold, yellow } from "../../src/present/text.ts";
import { Hanging, Quoted } from "../components/layout.tsx";
import { bind } from "../hooks/keys.ts";
import { choose, write } from "../panels/ask.tsx";
import type { Asker } from "./asker.tsx";

/** `offered` is what the user had begun to type. */
export async function afterStop(asker: Asker, offered: string): Promise<StopAnswer> {
  const text = await write(asker, {
    message: "Stopped. What should it do instead?",
    offered,
    placeholder: "leave this empty, and it goes on",
    isMultiline: true,
    enterHint: "go on",
    escapeHint: "test what it has",
    keys: [bind("ctrl+x", asker.stop, "stop task")],
  });
  return text === undefined ? { action: "finish" } : text ? { action: "correct", text } : { action: "continue" };
}

/** A leave for all commands lasts as long as the returned function. */
export function commandQuestion(asker: Asker): NonNullable<AskUser["runCommand"]> {
  let allowsAll = false;
  return async ({ command, reason }) => {
    if (allowsAll) return true;
    asker.display.print(
      "",
      <Hanging lead={yellow(bold("? "))}>{reason}</Hanging>,
      <Quoted lines={splitLines(command)} wrap="hard" />,
    );
    const options = [
      { key: "y", value: "once", label: "Run it", note: "it can do whatever you can" },
      { key: "a", value: "all", label: "Run all", note: "ask no more during this task" },
      { key: "n", value: "no", label: "Refuse", note: "the model goes on without it" },
    ];
    const answer = await choose(asker, {
      title: "Run the model's command?",
      options,
      initial: 2,
      escapeHint: "refuse",
    });
    allowsAll = answer === "all";
    return allowsAll || answer === "once";
  };
}
