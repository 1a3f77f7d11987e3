// The model's window as one stacked bar.
import type { ReactElement } from "react";
import type { ContextReview } from "../../src/core/ask-user.ts";
import type { PromptBudget, Tier } from "../../src/core/events.ts";
import { count } from "../../src/core/format.ts";
import { bold, dim, styled, type Text, yellow } from "../../src/present/text.ts";
import { useRoom } from "../hooks/room.ts";
import { Flow } from "./layout.tsx";
import { Line, widthOf } from "./line.tsx";

/** The letter stands for the block where there is no colour to tell the parts apart. */
const PARTS = {
  instructions: { label: "instructions", block: "█", style: "magenta", letter: "I" },
  task: { label: "task", block: "█", style: "yellow", letter: "T" },
  notes: { label: "notes", block: "▓", style: "magenta", letter: "N" },
  primary: { label: "primary", block: "█", style: "green", letter: "P" },
  supporting: { label: "supporting", block: "█", style: "cyan", letter: "S" },
  type_context: { label: "types", block: "█", style: "blue", letter: "Y" },
  failing: { label: "failing tests", block: "█", style: "red", letter: "F" },
  previous: { label: "previous attempt", block: "█", style: "red", letter: "A" },
  summary: { label: "work so far", block: "▓", style: "red", letter: "W" },
  steps: { label: "steps", block: "▓", style: "yellow", letter: "C" },
  free: { label: "free", block: "░", style: "dim", letter: "." },
  reserved: { label: "reserved output", block: "▒", style: "dim", letter: "R" },
} as const;

type Part = keyof typeof PARTS;
const ORDER = Object.keys(PARTS) as Part[];
const NO_WORK = { failing: 0, previous: 0, summary: 0, steps: 0 } as const;
const WIDEST_BAR = 140;
/** Less comes of where the parts are joined, and says nothing. */
const SMALLEST_SHIFT = 3;

/** Tokens by part. They add up to the window. */
export type Shares = Readonly<Record<Part, number>>;

/** Before any attempt has failed, the failure in a prompt is that of the baseline. An agent's is part of a summary. */
export function sharesOfPrompt(budget: PromptBudget, isRetry: boolean): Shares {
  const { window, reserved_output, total, components, sources } = budget;
  const holder = components.steps !== undefined ? "summary" : isRetry ? "previous" : "failing";
  const known = {
    task: components.task,
    notes: components.project_notes + components.open_gaps + components.staleness_notes,
    ...sources,
    ...NO_WORK,
    [holder]: components.previous_attempt,
    steps: components.steps ?? 0,
  };
  // The chat template counts with the instructions.
  return withRest({ ...known, instructions: Math.max(0, total - sum(Object.values(known))) }, window, reserved_output);
}

export function sharesOfReview({ files, setAside, contextWindow, reservedTokens }: ContextReview): Shares {
  const tier = (name: Tier): number => sum(files.filter(({ tier }) => tier === name).map(({ tokens }) => tokens));
  const sources = { primary: tier("primary"), supporting: tier("supporting"), type_context: tier("type_context") };
  return withRest({ ...setAside, ...sources, ...NO_WORK }, contextWindow, reservedTokens);
}

function withRest(prompt: Omit<Shares, "free" | "reserved">, window: number, reserved: number): Shares {
  return { ...prompt, reserved, free: Math.max(0, window - reserved - sum(Object.values(prompt))) };
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function BudgetBar({ shares, legend }: { shares: Shares; legend: readonly Text[] }): ReactElement {
  const { columns, colour } = useRoom();
  return (
    <>
      <Line paddingLeft={2} wrap="truncate">{barWithTotal(shares, Math.min(columns, WIDEST_BAR) - 2, colour)}</Line>
      <Flow items={legend} gap="  " indent={2} />
    </>
  );
}

/** Each part's tokens, and how they moved since `earlier`. */
export function legendOf(shares: Shares, colour: boolean, earlier?: Shares): Text[] {
  const moved = (part: Part): Text => earlier && part !== "free" ? shift(shares[part] - earlier[part]) : "";
  return ORDER.filter((part) => shares[part] > 0 || (earlier?.[part] && part !== "failing"))
    .map((part) => [swatch(part, colour), dim(` ${PARTS[part].label} `), count(shares[part]), moved(part)]);
}

export function barWithTotal(shares: Shares, width: number, colour: boolean): Text {
  const window = sum(Object.values(shares));
  const total = [" ", bold(count(window - shares.free - shares.reserved)), dim(` / ${count(window)}`)];
  // The room for the total is fixed, so that bars line up and only their parts move.
  const barWidth = Math.max(ORDER.filter((part) => shares[part] > 0).length, width - 2 * count(window).length - 4);
  const cells = cellsFor(ORDER.map((part) => shares[part]), barWidth);
  const bar = ORDER.map((part, i) => stretch(part, colour, cells[i]));
  return widthOf([bar, total]) <= width ? [bar, total] : bar;
}

/** The parts of the prompt that differ, each with how much. */
export function shifts(shares: Shares, earlier: Shares): Text[] {
  return ORDER.filter((part) => part !== "free" && part !== "failing" && shift(shares[part] - earlier[part]))
    .map((part) => [PARTS[part].label, shift(shares[part] - earlier[part])]);
}

export function tierLabel(tier: Tier, colour: boolean): Text {
  return [swatch(tier, colour), ` ${PARTS[tier].label}`];
}

function shift(tokens: number): Text {
  return Math.abs(tokens) < SMALLEST_SHIFT ? "" : yellow(bold(` ${tokens > 0 ? "+" : "−"}${count(Math.abs(tokens))}`));
}

/** Smaller than a block, which would run into the bar above it. */
export function swatch(part: Part, colour: boolean): Text {
  const { block, style } = PARTS[part];
  return colour && block === "█" ? styled(style, "■") : stretch(part, colour, 1);
}

function stretch(part: Part, colour: boolean, cells: number): Text {
  const { block, style, letter } = PARTS[part];
  return colour ? styled(style, block.repeat(cells)) : letter.repeat(cells);
}

/** Divides `width` in proportion, with a cell at least for whatever is there at all. */
export function cellsFor(amounts: readonly number[], width: number): number[] {
  const exact = amounts.map((amount) => amount * width / (sum(amounts) || 1));
  const cells = exact.map((share) => share > 0 ? Math.max(1, Math.round(share)) : 0);
  for (let excess; sum(exact) > 0 && (excess = Math.sign(sum(cells) - width)) !== 0;) {
    const errors = cells.map((n, i) => n === 0 || n - excess === 0 ? -Infinity : (n - exact[i]) * excess);
    cells[errors.indexOf(Math.max(...errors))] -= excess;
  }
  return cells;
}
