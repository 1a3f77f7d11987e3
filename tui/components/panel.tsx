import { Box, useCursor } from "ink";
import { type Context, createContext, type ReactElement, type ReactNode, use } from "react";
import { type Binding, useKeys } from "../hooks/keys.ts";
import { useRoom } from "../hooks/room.ts";
import { dim, DOT, type Words } from "../words.ts";
import { Flow } from "./layout.tsx";
import { Line } from "./line.tsx";

/** Whether the scrollback ends in an empty line. */
export const EndsInGap: Context<boolean> = createContext(false);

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
  const { columns, rows } = useRoom();
  const apart = !use(EndsInGap) && !joined;
  useKeys(keys, onText);
  return (
    <Box flexDirection="column" justifyContent="flex-end" width={columns} maxHeight={rows} overflowY="hidden">
      {!onText && <ParkedCursor />}
      {apart && <Line />}
      {children}
      <Flow items={hintsOf(keys())} gap={DOT} indent={2} />
    </Box>
  );
}

/** At the top, where it still is after a narrower window has rewrapped the frame. */
function ParkedCursor(): null {
  useCursor().setCursorPosition({ x: 0, y: 0 });
  return null;
}

const SYMBOLS: Readonly<Record<string, string>> = { up: "↑", down: "↓" };

function hintsOf(bindings: readonly Binding[]): Words[] {
  const byHint = Map.groupBy(bindings.filter(({ hint }) => hint), ({ hint }) => hint!);
  return [...byHint].map(([hint, same]) => [
    same.map(({ keys: [key] }) => SYMBOLS[key] ?? key).join(""),
    dim(` ${hint}`),
  ]);
}
