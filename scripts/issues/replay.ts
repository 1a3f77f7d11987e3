// Stands in for a model by answering with the maintainers' commit. What it measures is the harness, never a model.
import { blocksOf, type Change, type FileChange, withoutHunk } from "./change.ts";
import type { Kept } from "./qualify.ts";
import { repliesOf } from "./tool-calls.ts";

export const REPLAYS = {
  fix: "the maintainers' fix and tests",
  tests: "the tests alone",
  partial: "the fix less a needed hunk, and the tests",
} as const;

export type Replay = keyof typeof REPLAYS;

export interface ReplayServer extends AsyncDisposable {
  readonly baseUrl: string;
  readonly model: string;
  /** What a tool answered to the first edit that it did not make. */
  refusal(): string | undefined;
}

interface ChatRequest {
  readonly tools?: unknown;
  readonly messages: readonly { readonly tool_call_id?: string; readonly content?: string }[];
}

const MODEL = "replay";
const MADE = /^(Edited|Created) /;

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

/**
 * Speaks OpenAI's protocol, for one run. A request without tools gets the whole change as blocks. With tools it gets
 * the next calls, until one of its edits is refused.
 */
export function serveReplay(files: readonly FileChange[], testCommand: string): ReplayServer {
  const replies = repliesOf(files, testCommand);
  const edits = new Set<string>();
  let refusal: string | undefined;
  let made = 0;

  function answer({ tools, messages }: ChatRequest): object {
    if (!tools) return { content: replyOf(files) };
    refusal ??= messages.find(({ tool_call_id = "", content }) => edits.has(tool_call_id) && !MADE.test(content ?? ""))
      ?.content?.split("\n")[0];
    edits.clear();
    const calls = refusal === undefined ? replies.shift() : undefined;
    if (!calls) return { content: "Done." };
    const tool_calls = calls.map(({ name, arguments: given }, index) => {
      const id = `call${String(++made).padStart(5, "0")}`;
      if (name === "Edit" || name === "Write") edits.add(id);
      return { index, id, type: "function", function: { name, arguments: JSON.stringify(given) } };
    });
    return { tool_calls };
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const body = await request.text();
    const { pathname } = new URL(request.url);
    if (pathname === "/v1/models") return Response.json({ object: "list", data: [{ id: MODEL, object: "model" }] });
    if (pathname !== "/v1/chat/completions") return Response.json({ error: "not found" }, { status: 404 });
    const message = answer(JSON.parse(body));
    const events = [
      event({ role: "assistant", ...message }, null),
      event({}, "tool_calls" in message ? "tool_calls" : "stop"),
    ];
    return new Response(`${events.join("")}data: [DONE]\n\n`, { headers: { "content-type": "text/event-stream" } });
  });
  return {
    baseUrl: `http://127.0.0.1:${server.addr.port}/v1`,
    model: MODEL,
    refusal: () => refusal,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

function event(delta: object, finish_reason: string | null): string {
  return `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
}
