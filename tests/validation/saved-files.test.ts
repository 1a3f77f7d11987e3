import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createRedactor } from "../../src/exec/secrets.ts";
import { readManifest } from "../../src/validation/test-command.ts";
import { tempDir } from "../support/repo.ts";

Deno.test("a key is redacted from a UTF-16 file, and from a UTF-8 one that has UTF-16 appended", () => {
  using folder = tempDir({
    ".env": Buffer.from("\uFEFFPAY_API_KEY=first-secret-value\r\n", "utf16le"),
    ".env.local": Buffer.concat([Buffer.from("MAIL_API_KEY=second-secret-value\n"), Buffer.from("A=1\r\n", "utf16le")]),
  });
  const redact = createRedactor(folder.root, [".env", ".env.local"], {});
  assert.equal(redact("first-secret-value second-secret-value"), "[redacted] [redacted]");
});

Deno.test("a package.json may have a byte order mark", () => {
  using folder = tempDir({ "package.json": '\uFEFF{"scripts": {"test": "vitest"}}' });
  assert.equal(readManifest(folder.path("package.json")).scripts.test, "vitest");
});
