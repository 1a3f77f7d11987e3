// The Ink components. They draw what the display holds and pass it the keys.
import { Box, render, Static, Text, useApp, useCursor, useInput, usePaste } from "ink";
import process from "node:process";
import type { ReactElement } from "react";
import type { Frame } from "./display.ts";
import { type Input, inputsOf, pasted } from "./keys.ts";
import type { Output } from "./output.ts";

export interface Picture {
  /** Blocks of painted lines. Ink prints each once, above the frame. */
  readonly scrollback: string[];
  readonly lines: readonly string[];
  readonly caret: Frame["caret"];
}

export interface MountedApp {
  show(picture: Picture): void;
  unmount(): Promise<void>;
}

type OnInput = (input: Input) => void;

export function mountApp(output: Output, first: Picture, onInput: OnInput): MountedApp {
  const ink = render(<App {...first} onInput={onInput} />, {
    stdout: output as unknown as NodeJS.WriteStream,
    interactive: true,
    exitOnCtrlC: false,
    patchConsole: false,
    maxFps: 60,
  });
  return {
    show: (picture) => ink.rerender(<App {...picture} onInput={onInput} />),
    async unmount(): Promise<void> {
      ink.unmount();
      // It fails only where the terminal has closed, and then there is nothing left to restore.
      await ink.waitUntilExit().catch(() => {});
    },
  };
}

function App({ scrollback, lines, caret, onInput }: Picture & { onInput: OnInput }): ReactElement {
  useKeys(onInput);
  return (
    <>
      <Static items={scrollback}>{(block, index) => <Text key={index}>{block || " "}</Text>}</Static>
      <LiveFrame lines={lines} caret={caret} />
    </>
  );
}

function LiveFrame({ lines, caret }: Pick<Picture, "lines" | "caret">): ReactElement {
  // Without a caret the cursor waits at the top, where it still is after a narrower window has rewrapped the lines.
  useCursor().setCursorPosition(lines.length > 0 ? caret ?? { x: 0, y: 0 } : undefined);
  return (
    <Box flexDirection="column">
      {lines.map((line, index) => <Text key={index} wrap="truncate">{line || " "}</Text>)}
    </Box>
  );
}

function useKeys(onInput: OnInput): void {
  const { suspendTerminal } = useApp();
  usePaste((text) => onInput(pasted(text)));
  useInput((text, flags) => {
    for (const input of inputsOf(text, flags)) {
      // The whole group stops, as it would without raw mode: a launcher such as npx is part of it.
      if (input.key === "ctrl+z" && Deno.build.os !== "windows") suspendTerminal(() => void process.kill(0, "SIGTSTP"));
      else onInput(input);
    }
  });
}
