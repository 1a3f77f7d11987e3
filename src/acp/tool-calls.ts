// A call of the model's, as editors show one.
import type { ToolCall, ToolKind } from "@agentclientprotocol/sdk";
import { isAbsolute, resolve } from "node:path";
import { nameIn } from "../app/attached-files.ts";
import type { EventOf } from "../core/events.ts";
import { printable } from "../present/text.ts";

const KINDS: ReadonlyMap<string, ToolKind> = new Map([
  ["Read", "read"],
  ["Search", "search"],
  ["Glob", "search"],
  ["Edit", "edit"],
  ["Write", "edit"],
  ["Rename", "edit"],
  ["Bash", "execute"],
]);

export function describeCall(repo: string, event: EventOf<"tool.started">): ToolCall {
  const { tool_id: toolCallId, name, subject, arguments: rawInput } = event;
  const { file_path, offset } = rawInput;
  const kind = KINDS.get(name) ?? "other";
  const path = kind !== "other" && typeof file_path === "string" ? resolve(repo, file_path) : undefined;
  const line = typeof offset === "number" && offset > 0 ? offset : undefined;
  return {
    toolCallId,
    title: printable(`${name} ${subject}`.trim()) + (kind === "edit" ? " (in a copy)" : ""),
    kind,
    rawInput,
    // An editor that follows the agent opens it.
    locations: path && !isAbsolute(nameIn(repo, path)) ? [{ path, line }] : [],
  };
}
