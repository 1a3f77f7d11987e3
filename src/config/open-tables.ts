// The tables of config.toml whose keys are the user's own: topics, and names of models.
import type { LineProblem } from "../core/errors.ts";
import { FAMILIES, THINKING } from "../models/families.ts";
import type { Override } from "../models/traits.ts";
import type { Entry } from "./entries.ts";
import type { TableSettings } from "./settings.ts";
import { complaint, LIST, numberBetween, oneOf, SWITCH, TEXT, type ValueType } from "./values.ts";

const GLOBS = { ...LIST, expected: 'a list of globs, such as ["docs/*.md"]' };
const PRICE = numberBetween(0, 1_000_000, "the price of a million tokens,");

const OVERRIDES: Readonly<Record<keyof Override, ValueType<unknown>>> = {
  family: oneOf(...FAMILIES.map(({ name }) => name)),
  billions: numberBetween(0.001, 10_000, "its parameters, in billions,"),
  thinking: oneOf(...THINKING),
  markers: {
    ...LIST,
    expected: 'what opens its reasoning and what closes it, such as ["<plan>", "</plan>"]',
    read: (value) => Array.isArray(value) && value.length === 2 && value.every(TEXT.read) ? value : undefined,
  },
  switch: TEXT,
  prefill: SWITCH,
  tools: SWITCH,
  constrain: SWITCH,
};

export function isInOpenTable({ path }: Entry): boolean {
  return path[0] === "prices" || path[0] === "models" || (path[0] === "recovery" && path[1] === "domains");
}

/** Adds what is wrong with the entries to `problems`. */
export function readOpenTables(entries: readonly Entry[], problems: LineProblem[]): TableSettings {
  const domains = new Map<string, readonly string[]>();
  const prices = new Map<string, Record<string, number>>();
  const models = new Map<string, Override>();
  for (const { path, value, line } of entries) {
    const key = path.join(".");
    const refuse = (message: string): void => void problems.push({ line, message });
    if (path[0] === "prices") {
      const [, model, direction] = path;
      const price = PRICE.read(value);
      if (path.length !== 3 || !["input", "output"].includes(direction)) {
        refuse(`${key} is not a setting; prices are input and output under [prices."MODEL"], with the name in quotes`);
      } else if (price === undefined) refuse(complaint(key, PRICE, value));
      else prices.set(model, { ...prices.get(model), [direction]: price });
    } else if (path[0] === "models") {
      const [, model, name] = path;
      const type = path.length === 3 && Object.hasOwn(OVERRIDES, name) ? OVERRIDES[name as keyof Override] : undefined;
      if (!type) {
        const keys = Object.keys(OVERRIDES).join(", ");
        refuse(
          `${key} is not a setting; did you mean [model]? [models."MODEL"], with the name in quotes, takes ${keys}`,
        );
      } else if (type.read(value) === undefined) refuse(complaint(key, type, value));
      else models.set(model, { ...models.get(model), [name]: type.read(value) });
    } else {
      const globs = GLOBS.read(value);
      if (path.length !== 3) refuse(`${key} is not a setting; under [recovery.domains] a line is topic = ["glob"]`);
      else if (!globs) refuse(complaint(key, GLOBS, value));
      else domains.set(path[2], globs);
    }
  }
  return {
    ...domains.size > 0 && { domains: Object.fromEntries(domains) },
    ...models.size > 0 && { models: Object.fromEntries(models) },
    ...prices.size > 0 && { prices: Object.fromEntries(prices) },
  };
}
