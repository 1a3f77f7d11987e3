// What the user sent: a command, words, and what is attached.
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { Buffer } from "node:buffer";
import { isAbsolute, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type AttachedFile, nameIn } from "../app/attached-files.ts";
import type { Attachment } from "../context/conversation.ts";
import { decodeText } from "../core/decode.ts";
import { oneLine } from "../core/format.ts";
import { type CommandName, COMMANDS } from "./modes.ts";

export interface Message {
  readonly command?: CommandName;
  /** Only what was typed, without the command. */
  readonly typed: string;
  /** The same, with the name of each attachment in its place. */
  readonly text: string;
  readonly files: readonly AttachedFile[];
  readonly attachments: readonly Attachment[];
  readonly warnings: readonly string[];
}

/** Relative paths are from `cwd`, and files are named from `repo`. */
export function readMessage(blocks: readonly ContentBlock[], repo: string, cwd: string): Message {
  const [files, attachments, warnings]: [AttachedFile[], Attachment[], string[]] = [[], [], []];
  let command: CommandName | undefined;
  let [typed, text, endsInName] = ["", "", false];
  for (const block of blocks) {
    if (block.type === "text") {
      const named: CommandName | undefined = command || typed.trim() ? undefined : commandIn(block.text);
      const words = named ? block.text.trimStart().slice(named.length + 1) : block.text;
      command ??= named;
      typed += ` ${words}`;
      text += (endsInName ? (/^[\p{L}\p{N}]/u.test(words) ? " " : "") : "\n") + words;
      endsInName = false;
    } else if (block.type === "resource" || block.type === "resource_link") {
      const { uri } = block.type === "resource" ? block.resource : block;
      const [file, content] = [fileAt(uri, cwd), embeddedText(block)];
      const name = file ? nameIn(repo, file.path) : oneLine(uri, 200);
      if (file) files.push({ ...file, text: content });
      else if (content !== undefined) attachments.push({ name, text: content });
      else warnings.push(`${name} is not shown to the model: cra reads files and text, and fetches nothing.`);
      [text, endsInName] = [`${text}${/[^\s(]$/.test(text) ? " " : ""}${name}`, true];
    } else warnings.push(`The ${block.type} is not shown to the model: cra takes only text.`);
  }
  return { command, typed: typed.trim(), text: text.trim(), files, attachments, warnings };
}

/** Other words may start with a slash too, as in "/login gives a 500". */
function commandIn(text: string): CommandName | undefined {
  const word = /^\s*\/(\w+)(?!\S)/.exec(text)?.[1].toLowerCase();
  return COMMANDS.find(({ name }) => name === word)?.name;
}

function embeddedText(block: ContentBlock): string | undefined {
  if (block.type !== "resource") return undefined;
  return "text" in block.resource ? block.resource.text : decodeText(Buffer.from(block.resource.blob, "base64"))?.text;
}

/** Editors spell a selection as #L3:9, #L3-9 or #L3-L9, and some send a bare or unescaped path. */
function fileAt(uri: string, cwd: string): AttachedFile | undefined {
  const [, place, first, last = first] = /^(.*?)(?:#L?(\d{1,9})(?:[:,-]L?(\d{1,9}))?)?$/s.exec(uri)!;
  const ends = [first, last].map((line) => Math.max(1, Number(line)));
  const span = first ? [Math.min(...ends), Math.max(...ends)] as const : undefined;
  if (!/^file:/i.test(place)) {
    return isAbsolute(place) || (place && !URL.canParse(place)) ? { path: resolve(cwd, place), span } : undefined;
  }
  try {
    return { path: fileURLToPath(place.replaceAll("#", "%23")), span };
  } catch {
    return { path: resolve(cwd, place.replace(/^file:(\/\/)?/i, "")), span };
  }
}
