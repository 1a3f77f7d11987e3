// Ink takes as long to load as all the rest, so the first frame does not wait for it.
import { untilStopped } from "../../src/present/interruption.ts";
import type { Channel } from "../../src/present/stdio.ts";
import { render, type Text } from "../../src/present/text.ts";
import type { Display } from "../display.ts";

/**
 * Shows `preview` while `load` imports the components, and then what `work` puts on the display. However the work ends,
 * the terminal is given back before anything else is printed.
 */
export async function onTerminal<Loaded, Result>(
  channel: Channel,
  preview: readonly Text[],
  load: () => Promise<Loaded>,
  work: (loaded: Loaded, shown: { display: Display; signal: AbortSignal }) => Promise<Result>,
): Promise<Result> {
  let unmount: (() => Promise<void>) | undefined;
  return await untilStopped(async (signal, onInterrupt) => {
    const lines = preview.map((line) => render(line, channel.colour).replaceAll("\n", " "));
    // Without wrapping, its rows can be counted. The cursor waits behind the prompt.
    channel.draw(`\x1b[?7l${lines.join("\n")}\x1b[?7h\x1b[3G`);
    // Keys that are pressed meanwhile keep, and are not echoed.
    setRaw(true);
    const [{ Display }, { mount }, loaded] = await loadingInk(
      channel,
      () => Promise.all([import("../display.ts"), import("./mount.tsx"), load()]),
    );
    const display = new Display();
    const working = work(loaded, { display, signal });
    setRaw(false);
    unmount = mount(display, channel, lines.length, onInterrupt);
    return await working;
  }).finally(() => unmount ? unmount() : setRaw(false));
}

async function loadingInk<T>({ colour }: Channel, load: () => Promise<T>): Promise<T> {
  // React and Ink choose their builds and colours by these. They are put back, since the user's tests inherit them.
  const wanted = { NODE_ENV: "production", DEV: "false", FORCE_COLOR: colour ? "1" : "0" };
  const before = Object.keys(wanted).map((name) => [name, Deno.env.get(name)] as const);
  for (const [name, value] of Object.entries(wanted)) Deno.env.set(name, value);
  try {
    return await load();
  } finally {
    for (const [name, value] of before) value === undefined ? Deno.env.delete(name) : Deno.env.set(name, value);
  }
}

function setRaw(raw: boolean): void {
  try {
    Deno.stdin.setRaw(raw);
  } catch {
    // The terminal has closed, and its signal ends the work.
  }
}
