import { readDocument } from "./documents.ts";
import { extractFacts } from "./extract.ts";
import { codeOfCells, type NotebookText, readNotebook } from "./notebook.ts";
import { languageOf } from "./registry.ts";
import type { FileFacts } from "./types.ts";

/** What the code cells hold, by the lines of the notebook's `text`. Its first prose says what it is for. */
export async function notebookFacts(notebook: NotebookText, deadlineMs?: number): Promise<FileFacts> {
  const { language, cells, text } = notebook;
  if (language === "text") return readDocument(language, text);
  const facts = await extractFacts(language, codeOfCells(notebook), deadlineMs);
  const prose = cells.filter(({ type }) => type === "markdown").map(({ lines }) => lines.join("\n")).join("\n\n");
  // Imports are resolved by a file's name, which does not tell the kernel.
  const linkage = language === "python" ? facts.linkage : "";
  return { ...facts, linkage, doc: readDocument("markdown", prose).doc || facts.doc };
}

/** For any file, from its text as it is saved. */
export function factsOfFile(path: string, saved: string): Promise<FileFacts> {
  const language = languageOf(path);
  return language === "notebook" ? notebookFacts(readNotebook(saved)) : extractFacts(language, saved);
}
