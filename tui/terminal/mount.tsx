// Puts a display on the real terminal, and returns the way to give the terminal back as it was.
import { render } from "ink";
import type { EventEmitter } from "node:events";
import process from "node:process";
import type { ReactElement } from "react";
import { STOP_SIGNALS } from "../../src/present/interruption.ts";
import type { Channel } from "../../src/present/stdio.ts";
import { App } from "../app.tsx";
import type { Display } from "../display.ts";
import { Output } from "./output.ts";

export function mount(display: Display, channel: Channel, previewRows: number, stop: () => void): () => Promise<void> {
  const output = new Output(channel, previewRows);
  const app = (): ReactElement => {
    const window = { columns: output.columns, rows: output.rows, colour: channel.colour };
    return <App display={display} window={window} onInterrupt={stop} />;
  };
  // Ink ends the process on these at once unless Node sees another listener, and the work has to tidy up first.
  for (const signal of STOP_SIGNALS) process.on(signal, ignore);
  // A terminal that has closed fails every read.
  process.stdin.on("error", ignore);
  // Not every Deno turns the signal into the event, and Windows has no such signal.
  const [resized, resize]: [EventEmitter, string] = Deno.build.os === "windows"
    ? [process.stdout, "resize"]
    : [process, "SIGWINCH"];
  resized.on(resize, output.measure);
  const stdout = output as unknown as NodeJS.WriteStream;
  const ink = render(app(), { stdout, interactive: true, exitOnCtrlC: false, patchConsole: false, maxFps: 60 });
  output.on("measured", () => {
    ink.rerender(app());
    output.emit("resize");
  });
  return async () => {
    resized.off(resize, output.measure);
    output.removeAllListeners("measured");
    display.update({ work: undefined, question: undefined });
    ink.rerender(app());
    ink.unmount();
    // It fails only where the terminal has closed, and then there is nothing left to restore.
    await ink.waitUntilExit().catch(ignore);
    for (const signal of STOP_SIGNALS) process.off(signal, ignore);
  };
}

function ignore(): void {}
