import { type DOMElement, measureElement, useAnimation } from "ink";
import { type Context, createContext, type RefObject, use, useLayoutEffect, useRef, useState } from "react";

/** The space that the live frame may fill. */
export interface Room {
  readonly columns: number;
  readonly rows: number;
  readonly colour: boolean;
  /** Whether the scrollback above it ends in an empty line. */
  readonly afterGap?: boolean;
}

export const RoomContext: Context<Room> = createContext<Room>({ columns: 79, rows: 23, colour: false });

/** Slow enough to leave the processor to a model on the same machine. */
export const REDRAW_MS = 120;

export function useRoom(): Room {
  return use(RoomContext);
}

/** Redraws steadily, for spinners and streams. */
export function useNow(isActive: boolean = true): number {
  useAnimation({ interval: REDRAW_MS, isActive });
  return Date.now();
}

interface Fit {
  /** For a box that is `wanted` rows high, and shrinks if its panel is too tall. */
  readonly ref: RefObject<DOMElement | null>;
  readonly rows: number;
  /** The box's row in the frame. */
  readonly top: number;
}

/** How many of the rows that it wants a box is given. */
export function useFit(wanted: number): Fit {
  const ref = useRef<DOMElement>(null);
  const [limit, setLimit] = useState(Infinity);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const { y, height } = measureElement(ref.current!);
    setLimit(height < wanted ? height : Infinity);
    setTop(y);
  });
  return { ref, rows: Math.min(wanted, limit), top };
}
