import { createHash } from "node:crypto";
import { Gate } from "../../src/secrets/gate.ts";
import { tempRepo } from "../support/repo.ts";

/** Letters and digits that look generated, and are the same each time. */
export function madeUp(length, seed = "") {
  const digest = createHash("shake256", { outputLength: 2 * length }).update(`made up ${seed}`).digest("base64");
  return digest.replace(/[^A-Za-z\d]/g, "").slice(0, length);
}

/** An open gate on a new repository, which lasts until its disposal. */
export async function gateOn(files, { env = {}, prepare } = {}) {
  const repo = tempRepo(files);
  prepare?.(repo);
  const gate = new Gate(repo.root, env);
  await gate.open();
  return Object.assign(gate, { checkout: repo, [Symbol.dispose]: repo[Symbol.dispose] });
}

export function utf16(text, { hasMark = true } = {}) {
  return new Uint8Array(Uint16Array.from((hasMark ? "\ufeff" : "") + text, (c) => c.charCodeAt(0)).buffer);
}
