// How what is known of one text is keyed and stored.
import { createHash } from "node:crypto";
import { EXTRACTOR_VERSION, languageOf } from "../languages/registry.ts";
import type { DefinitionKind, FileFacts, Import } from "../languages/types.ts";

/** Raise the last part when terms, token counts or the encodings here change: every file is then read again. */
export const CONTENT_VERSION: string = `${EXTRACTOR_VERSION}.3`;

export function hashContent(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("base64").slice(0, 20);
}

export function contentKey(path: string, hash: string, version: string = CONTENT_VERSION): string {
  return `${version}:${languageOf(path)}:${hash}`;
}

export function hashOfKey(key: string): string {
  return key.slice(key.lastIndexOf(":") + 1);
}

export type Outline = Pick<FileFacts, "doc" | "namespace" | "definitions" | "imports">;

// Tuples take half the space of objects.
type StoredDefinition = [string, string, DefinitionKind, number, number, number, number, string, string, 0 | 1, number];
export type StoredOutline = [string, string, StoredDefinition[], readonly Import[]];

export function encodeOutline({ doc, namespace, definitions, imports }: Outline): string {
  const stored: StoredOutline = [
    doc,
    namespace,
    definitions.map((d) => [
      d.name,
      d.qualifiedName === d.name ? "" : d.qualifiedName,
      d.kind,
      d.startLine,
      d.declarationLine,
      d.signatureEndLine,
      d.endLine,
      d.signature,
      d.doc,
      d.exported ? 1 : 0,
      d.parent,
    ]),
    imports,
  ];
  return JSON.stringify(stored);
}

export function decodeOutline([doc, namespace, definitions, imports]: StoredOutline): Outline {
  return {
    doc,
    namespace,
    imports,
    definitions: definitions.map((d) => ({
      name: d[0],
      qualifiedName: d[1] || d[0],
      kind: d[2],
      startLine: d[3],
      declarationLine: d[4],
      signatureEndLine: d[5],
      endLine: d[6],
      signature: d[7],
      doc: d[8],
      exported: d[9] === 1,
      parent: d[10],
    })),
  };
}

/** One line for each name: `name 3,17,40`, so that SQL can find a name with `instr`. */
export function encodeReferences(references: FileFacts["references"]): string {
  let text = "\n";
  for (const [name, lines] of references) text += `${name} ${lines.join(",")}\n`;
  return text;
}
