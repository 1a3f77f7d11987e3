import { Box, useCursor } from "ink";
import type { ReactElement, ReactNode } from "react";
import { dim, DOT, type Text } from "../../src/present/text.ts";
import { type Binding, useKeys } from "../hooks/keys.ts";
import { useRoom } from "../hooks/room.ts";
import { Flow } from "./layout.tsx";
import { Line } from "./line.tsx";

interface PanelProps {
  readonly children: ReactNode;
  /** Carries on from the rows above it, with no empty line between. */
  readonly joined?: boolean;
  keys?(): readonly Binding[];
  /** For a panel that holds a `TextInput`. */
  onText?(text: string): void;
}

/** The live frame, with hints for its keys. When it is too tall, its list or text shrinks; after that its top is cut. */
export function Panel({ children, joined, keys = () => [], onText }: PanelProps): ReactElement {
  const { columns, rows, afterGap } = useRoom();
  useKeys(keys, onText);
  return (
    <Box flexDirection="column" justifyContent="flex-end" width={columns} maxHeight={rows} overflowY="hidden">
      {!onText && <ParkedCursor />}
      {!joined && !afterGap && <Line />}
      {children}
      <Flow items={hintsOf(keys())} gap={DOT} indent={2} />
    </Box>
  );
}

/** At the top, where it still is after a narrower window has rewrapped the frame. */
export function ParkedCursor(): null {
  useCursor().setCursorPosition({ x: 0, y: 0 });
  return null;
}

const SYMBOLS: Readonly<Record<string, string>> = { up: "↑", down: "↓" };

export function hintsOf(bindings: readonly Binding[]): Text[] {
  const byHint = Map.groupBy(bindings.filter(({ hint }) => hint), ({ hint }) => hint!);
  return [...byHint].map(([hint, same]) => [
    same.map(({ keys: [key] }) => SYMBOLS[key] ?? key).join(""),
    dim(` ${hint}`),
  ]);
}
