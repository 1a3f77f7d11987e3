import { Buffer } from "node:buffer";
import { extname } from "node:path";
import type { FileChange } from "../workspace/file-change.ts";

const WORDS = "broken on purpose";

/**
 * Makes an edited file fail whoever runs it. Where the language allows, the file stays valid, so that a compiler or
 * linter in the test command is not mistaken for a test.
 */
export function breakOnPurpose(change: FileChange): FileChange {
  if (!change.after) return change;
  const text = Buffer.from(change.after).toString("latin1");
  return { ...change, after: Buffer.from(brokenText(extname(change.path), text), "latin1") };
}

function brokenText(extension: string, text: string): string {
  const prepend = (line: string): string => text.replace(/^(\xef\xbb\xbf)?(#!.*\n)?/, `$&${line}\n`);
  if (/^\.[cm]?[jt]sx?$/.test(extension)) return prepend(`if (Date.now()) throw new Error("${WORDS}");`);
  if (extension === ".py") {
    const line = `raise RuntimeError("${WORDS}")`;
    return text.includes("from __future__") ? `${text}\n${line}\n` : prepend(line);
  }
  if (extension === ".go") return `${text}\nfunc init() { panic("${WORDS}") }\n`;
  if (extension === ".rb") return prepend(`raise "${WORDS}"`);
  if (extension === ".rs") {
    const panicking = text.replace(
      /^[ \t]*(pub(\([\w ]+\))? )?(async |unsafe )*fn \w+[^{};]*\{/gm,
      `$& if true { panic!("${WORDS}"); }`,
    );
    if (panicking !== text) return panicking;
  }
  if (/^\.(ba|z)?sh$/.test(extension) || /^#!.*\b(ba|z|da)?sh\b/.test(text)) return prepend("exit 97");
  return `${extension === ".php" ? "<?php " : ""}) ${WORDS}: }{ "\n`;
}
