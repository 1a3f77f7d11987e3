// Stands in for a model by answering with the maintainers' commit. What it measures is the harness, never a model.
import { type Change, type FileChange, patchOf, withoutHunk } from "./change.ts";
import type { Kept } from "./qualify.ts";

export const REPLAYS = {
  fix: "the maintainers' fix and tests",
  tests: "the tests alone",
  partial: "the fix less a needed hunk, and the tests",
} as const;

export type Replay = keyof typeof REPLAYS;

export interface ReplayServer extends AsyncDisposable {
  readonly baseUrl: string;
  readonly model: string;
}

const MODEL = "replay";

/** Undefined where the task has no such replay. */
export function replayedFiles(
  replay: Replay,
  change: Change,
  { needed_hunk }: Kept,
): readonly FileChange[] | undefined {
  if (replay === "partial") return needed_hunk && withoutHunk(change, needed_hunk);
  return replay === "fix" ? [...change.fix, ...change.tests] : change.tests;
}

export function replyOf(files: readonly FileChange[]): string {
  return files.flatMap((file) => {
    if (file.after === undefined) return [`DELETE "${file.path}"\n`];
    const blocks = file.before ? blocksOf(file) : [["", file.after.replace(/[^\n]$/, "$&\n")]];
    return blocks.map(([old, fresh]) => `${file.path}\n<<<<<<< SEARCH\n${old}=======\n${fresh}>>>>>>> REPLACE\n`);
  }).join("\n");
}

/** Gives every request the same reply, in OpenAI's protocol. */
export function serveReply(reply: string): ReplayServer {
  const event = (delta: object, finish_reason: string | null): string =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    await request.arrayBuffer();
    const { pathname } = new URL(request.url);
    if (pathname === "/v1/models") return Response.json({ object: "list", data: [{ id: MODEL, object: "model" }] });
    if (pathname !== "/v1/chat/completions") return Response.json({ error: "not found" }, { status: 404 });
    const events = `${event({ role: "assistant", content: reply }, null)}${event({}, "stop")}data: [DONE]\n\n`;
    return new Response(events, { headers: { "content-type": "text/event-stream" } });
  });
  return {
    baseUrl: `http://127.0.0.1:${server.addr.port}/v1`,
    model: MODEL,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** The context grows until each SEARCH fits one place, before and after the blocks above it are applied. */
function blocksOf(file: FileChange, context: number = 3): [string, string][] {
  const side = (lines: readonly string[], sign: string): string =>
    lines.filter((line) => line[0] === " " || line[0] === sign).map((line) => `${line.slice(1)}\n`).join("");
  const blocks = patchOf(file, context).hunks.map((
    { lines },
  ): [string, string] => [side(lines, "-"), side(lines, "+")]);
  const original = `\n${file.before}\n`;
  let text = original;
  for (const [old, fresh] of blocks) {
    const isAmbiguous = [original, text].some((whole) => whole.indexOf(`\n${old}`) !== whole.lastIndexOf(`\n${old}`));
    if (isAmbiguous) return blocksOf(file, context * 2);
    text = text.replace(`\n${old}`, () => `\n${fresh}`);
  }
  return blocks;
}
