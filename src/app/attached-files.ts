// What a user attaches to a message, sorted into pins and texts. What cannot be shown is a warning, never an error.
import { isAbsolute, join, relative, sep } from "node:path";
import type { Attachment } from "../context/conversation.ts";
import { decodeText, NOT_TEXT } from "../core/decode.ts";
import { STATE_FOLDER } from "../core/locations.ts";
import { isSecretPath } from "../core/path-kinds.ts";
import { splitLines } from "../core/text.ts";
import { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { textToShow } from "../languages/notebook.ts";
import { type PathTest, withheldPaths } from "../secrets/withheld.ts";
import { readSmallFile } from "../workspace/inventory.ts";
import type { ScreenCall } from "./call.ts";
import type { Project } from "./project.ts";

export interface AttachedFile {
  /** Absolute. It may be a folder, or lie outside the repository. */
  readonly path: string;
  /** The first and last of the selected lines. */
  readonly span?: readonly [number, number];
  /** The file or the selection as the user sees it, which may be unsaved. */
  readonly text?: string;
}

/** Goes into a request as it is. */
export interface Attached {
  readonly file: readonly string[];
  readonly attachments: readonly Attachment[];
}

interface Repository {
  readonly root: string;
  readonly indexed: ReadonlySet<string>;
  readonly isWithheld: PathTest;
}

type Sorted = { readonly pin?: string; readonly attachment?: Attachment } | { readonly problem: string };

export async function attachFiles(
  project: Project,
  files: readonly AttachedFile[],
  call: ScreenCall,
): Promise<Attached> {
  if (files.length === 0) return { file: [], attachments: [] };
  // Only an indexed file can be pinned, and this one may be new.
  await project.index(call);
  using knowledge = await KnowledgeBase.open(project.repo);
  const indexed = new Set((await knowledge.files()).map(({ path }) => path));
  const repository = { root: project.repo, indexed, isWithheld: await withheldPaths(project.repo) };
  const [pins, attachments] = [new Set<string>(), new Map<string, Attachment>()];
  for (const file of files) {
    const sorted = await sort(file, repository);
    if ("problem" in sorted) {
      const name = nameIn(project.repo, file.path);
      call.onEvent?.({ type: "warning", message: `${name} is not shown to the model: ${sorted.problem}.` });
      continue;
    }
    if (sorted.pin) pins.add(sorted.pin);
    if (sorted.attachment) attachments.set(sorted.attachment.name, sorted.attachment);
  }
  return { file: [...pins], attachments: [...attachments.values()] };
}

/** From the top of the repository, or absolute for what lies outside. */
export function nameIn(repo: string, path: string): string {
  const fromTop = relative(repo, path);
  return (isAbsolute(fromTop) || fromTop.split(sep)[0] === ".." ? path : fromTop || ".").replaceAll(sep, "/");
}

async function sort({ path, span, text }: AttachedFile, repository: Repository): Promise<Sorted> {
  const { root, indexed } = repository;
  const real = await Deno.realPath(path).catch(() => path);
  const isFolder = await Deno.stat(real).then(({ isDirectory }) => isDirectory, () => false);
  const name = nameIn(root, real);
  if ([name, nameIn(root, path)].some((one) => isKeptBack(isFolder ? `${one}/` : one, repository))) {
    return { problem: "it is in .craignore, or may hold secrets" };
  }
  // What an editor sends for a folder may hold withheld files.
  if (isFolder) {
    const inside = [...indexed].filter((one) => name === "." || one.startsWith(`${name}/`));
    if (inside.length === 0) return { problem: "the index has no file in this folder" };
    return { attachment: { name: `The files in ${name}`, text: inside.join("\n") } };
  }
  const bytes = readSmallFile(real);
  const saved = bytes && decodeText(bytes)?.text;
  const shown = text ?? (span && saved ? splitLines(saved).slice(span[0] - 1, span[1]).join("\n") : saved);
  const pin = indexed.has(name) ? join(root, name) : undefined;
  if (shown === undefined) return pin ? { pin } : { problem: bytes ? NOT_TEXT : "it is gone, unreadable or too large" };
  const attached = (label: string): Attachment => ({ name: label, text: textToShow(name, shown) });
  if (span) return { pin, attachment: attached(`${name}, lines ${span[0]}-${span[1]}`) };
  if (!pin) return { attachment: attached(name) };
  const isSaved = comparable(shown) === comparable(saved ?? "");
  return isSaved ? { pin } : { pin, attachment: attached(`${name}, as the user's editor has it`) };
}

function isKeptBack(name: string, { isWithheld }: Repository): boolean {
  if (name.toLowerCase().split("/").some((part) => part === ".git" || part === STATE_FOLDER)) return true;
  return isAbsolute(name) ? isSecretPath(name) : name !== "./" && isWithheld(name);
}

function comparable(text: string): string {
  return splitLines(text).join("\n").trim();
}
