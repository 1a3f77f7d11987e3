// How the user says whether a message is a question or a task: a mode for the session, or a command for one message.
import type { AvailableCommand, SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";

const MODES = [
  { id: "auto", name: "Auto", description: "Answer a question, and solve a task" },
  { id: "ask", name: "Ask", description: "Only answer, and change nothing" },
  { id: "solve", name: "Solve", description: "Take every message for a task" },
] as const;

export type Mode = typeof MODES[number]["id"];
export const MODE_IDS: readonly Mode[] = MODES.map(({ id }) => id);
export const MODE_OPTION: string = "mode";

export const COMMANDS = [
  { name: "ask", description: "Answer this, and change nothing", input: { hint: "a question about the code" } },
  { name: "solve", description: "Change the code, and test the change", input: { hint: "what to do" } },
  { name: "undo", description: "Take back the last change that cra applied in this repository" },
] as const satisfies readonly AvailableCommand[];

export type CommandName = typeof COMMANDS[number]["name"];

/** The same twice, since older editors know only `modes`, and newer ones prefer `configOptions`. */
export interface ModeState {
  readonly modes: SessionModeState;
  readonly configOptions: SessionConfigOption[];
}

export function modeState(mode: Mode): ModeState {
  const options = MODES.map(({ id, ...shown }) => ({ value: id, ...shown }));
  return {
    modes: { currentModeId: mode, availableModes: [...MODES] },
    configOptions: [{ id: MODE_OPTION, name: "Mode", category: "mode", type: "select", currentValue: mode, options }],
  };
}
