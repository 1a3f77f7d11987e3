import { Static, useApp } from "ink";
import process from "node:process";
import { cloneElement, Component, isValidElement, type ReactElement, type ReactNode } from "react";
import type { Text } from "../src/present/text.ts";
import { Line } from "./components/line.tsx";
import type { Display } from "./display.ts";
import { bind, useKeys } from "./hooks/keys.ts";
import { type Room, RoomContext } from "./hooks/room.ts";
import { useStore } from "./hooks/store.ts";

interface AppProps {
  readonly display: Display;
  /** The terminal's. Ink redraws before `useWindowSize` has a new size, and that frame may be too tall to erase. */
  readonly window: Room;
  onInterrupt(): void;
}

export function App({ display, window, onInterrupt }: AppProps): ReactElement {
  const { finished, work, question } = useStore(display);
  const { suspendTerminal } = useApp();
  // The whole group stops, as it would without raw mode: a launcher such as npx is part of it.
  const suspend = (): void => void suspendTerminal(() => void process.kill(0, "SIGTSTP"));
  useKeys(() => [bind("ctrl+c", onInterrupt), ...Deno.build.os === "windows" ? [] : [bind("ctrl+z", suspend)]]);
  // A frame that reaches an edge makes the terminal scroll.
  const room = { ...window, columns: Math.max(8, window.columns - 1), rows: Math.max(1, window.rows - 1) };
  return (
    <Guard>
      <RoomContext value={{ ...room, afterGap: finished.at(-1) === "" }}>
        <Static items={finished} style={{ width: room.columns }}>
          {(block, index) => (
            isValidElement(block) ? cloneElement(block, { key: index }) : <Line key={index}>{block as Text}</Line>
          )}
        </Static>
        {question ?? work}
      </RoomContext>
    </Guard>
  );
}

/** A component's bug ends the work as any uncaught error does. Ink would print a stack, and stop reading keys. */
class Guard extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidCatch(error: Error): void {
    reportError(error);
  }

  override render(): ReactNode {
    return this.state.failed ? null : this.props.children;
  }
}
