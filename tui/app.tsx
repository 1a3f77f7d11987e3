// The Ink components. They draw what the display holds and pass it the keys.
import { Box, Static, Text, useApp, useCursor, useInput, usePaste } from "ink";
import process from "node:process";
import type { ReactElement } from "react";
import type { Frame } from "./display.ts";
import { type Input, inputsOf, pasted } from "./keys.ts";

export interface AppProps {
  /** Blocks of painted lines. Ink prints each once, above the frame. */
  readonly scrollback: string[];
  readonly lines: readonly string[];
  readonly caret: Frame["caret"];
  onInput(input: Input): void;
}

export function App({ scrollback, lines, caret, onInput }: AppProps): ReactElement {
  useKeys(onInput);
  return (
    <>
      <Static items={scrollback}>{(block, index) => <Text key={index}>{block || " "}</Text>}</Static>
      <LiveFrame lines={lines} caret={caret} />
    </>
  );
}

function LiveFrame({ lines, caret }: Pick<AppProps, "lines" | "caret">): ReactElement {
  // Without a caret the cursor waits at the top, where it still is after a narrower window has rewrapped the lines.
  useCursor().setCursorPosition(lines.length > 0 ? caret ?? { x: 0, y: 0 } : undefined);
  return (
    <Box flexDirection="column">
      {lines.map((line, index) => <Text key={index} wrap="truncate">{line || " "}</Text>)}
    </Box>
  );
}

function useKeys(onInput: AppProps["onInput"]): void {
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
