// The shape of a model's summary, and the summaries that raw holds.
import { partReasoning } from "../../models/reasoning.ts";
import type { Database } from "../../store/database.ts";
import type { Description, Provenance } from "../metadata.ts";

/** The module is known from the code, so no model is asked for it. */
export type Summary = Omit<Description, "module">;

export interface StoredSummary extends Provenance {
  readonly path: string;
  readonly hash: string;
  readonly reply: string;
}

const MAX_PURPOSE_LENGTH = 400;
const MAX_ITEM_LENGTH = 100;
const MAX_ITEMS = 30;
const LIST = { type: "array", items: { type: "string" }, maxItems: 8 } as const;

export const SUMMARY_SCHEMA: Readonly<Record<string, unknown>> = {
  type: "object",
  properties: { purpose: { type: "string" }, domain: { type: "string" }, concepts: LIST, public_surface: LIST },
  required: ["purpose", "domain", "concepts", "public_surface"],
  additionalProperties: false,
};

/** Undefined unless the reply holds an object of the right shape. */
export function parseSummary(reply: string): Summary | undefined {
  // A reply that the first release stored may still hold its reasoning.
  const answer = partReasoning(reply, { isJson: true }).text;
  let parsed: Record<string, unknown>;
  try {
    parsed = JSON.parse(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1));
  } catch {
    return undefined;
  }
  const { purpose, domain, concepts, public_surface } = parsed;
  if (!isText(purpose, MAX_PURPOSE_LENGTH) || !purpose.trim() || !isText(domain, MAX_ITEM_LENGTH)) return undefined;
  if (!isList(concepts) || !isList(public_surface)) return undefined;
  return {
    purpose: oneLine(purpose),
    domain: oneLine(domain),
    concepts: concepts.map(oneLine),
    public_surface: public_surface.map(oneLine),
  };
}

/** Oldest first. */
export async function readSummaries(raw: Database): Promise<StoredSummary[]> {
  return await raw.rows<StoredSummary>(
    `SELECT json_object(
       'path', path, 'hash', content_hash, 'model', model, 'generatedAt', unixepoch(at) * 1000, 'reply', reply)
     FROM enrichments ORDER BY id`,
  );
}

function isText(value: unknown, maxLength: number): value is string {
  return typeof value === "string" && value.length <= maxLength;
}

function isList(value: unknown): value is string[] {
  return Array.isArray(value) && value.length <= MAX_ITEMS && value.every((item) => isText(item, MAX_ITEM_LENGTH));
}

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}
