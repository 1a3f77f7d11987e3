// The kinds of value that a setting takes. Each reads a flag's text and a file's typed value alike.

export interface ValueType<T> {
  /** Completes "must be …". */
  readonly expected: string;
  /** Every value, where there are few enough for a shell to offer. */
  readonly choices?: readonly string[];
  /** Undefined when the value is not of this kind. */
  read(raw: unknown): T | undefined;
}

export function wholeNumber(minimum: number): ValueType<number> {
  return {
    expected: `a whole number, at least ${minimum}`,
    read: (raw: unknown): number | undefined => readWholeNumber(raw, minimum),
  };
}

/** As model cards write them: `32k` is 32 × 1024. */
export function tokenCount(minimum: number): ValueType<number> {
  return {
    expected: `a whole number of tokens, such as 4096 or 32k, at least ${minimum}`,
    read(raw: unknown): number | undefined {
      const thousands = typeof raw === "string" ? /^(\d{1,9}) ?k$/i.exec(raw.trim()) : null;
      return readWholeNumber(thousands ? Number(thousands[1]) * 1024 : raw, minimum);
    },
  };
}

export function numberBetween(minimum: number, maximum: number, what: string = "a number"): ValueType<number> {
  return {
    expected: `${what} from ${minimum} to ${maximum}`,
    read(raw: unknown): number | undefined {
      const value = typeof raw === "string" && /^(\d+\.?\d*|\.\d+)$/.test(raw.trim()) ? Number(raw) : raw;
      return typeof value === "number" && value >= minimum && value <= maximum ? value : undefined;
    },
  };
}

export function oneOf<const T extends string>(...choices: readonly T[]): ValueType<T> {
  return {
    expected: `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`,
    choices,
    read: (raw: unknown): T | undefined => choices.find((choice) => choice === TEXT.read(raw)?.toLowerCase()),
  };
}

export const TEXT: ValueType<string> = {
  expected: "text that is not empty",
  read: (raw: unknown): string | undefined => typeof raw === "string" && raw.trim() ? raw.trim() : undefined,
};

export const SWITCH: ValueType<boolean> = {
  expected: "true or false",
  read: (raw: unknown): boolean | undefined => typeof raw === "boolean" ? raw : undefined,
};

/** An array of texts, or one text with commas. */
export const LIST: ValueType<readonly string[]> = {
  expected: "a list of names",
  read(raw: unknown): readonly string[] | undefined {
    const items = (Array.isArray(raw) ? raw : typeof raw === "string" ? raw.split(",") : [raw]).map(TEXT.read);
    return items.every((item) => item !== undefined) ? items : undefined;
  },
};

/** Digits may be grouped. A full stop never groups them: `4.096` is refused, not guessed at. */
function readWholeNumber(raw: unknown, minimum: number): number | undefined {
  const spelt = typeof raw === "string" && /^(\d+(_\d+)*|\d{1,3}([,'\s]\d{3})+)$/.test(raw.trim());
  const value = spelt ? Number(raw.replace(/\D/g, "")) : raw;
  return typeof value === "number" && Number.isSafeInteger(value) && value >= minimum ? value : undefined;
}

export function complaint(name: string, type: ValueType<unknown>, raw: unknown): string {
  return `${name} must be ${type.expected}, not ${typeof raw === "number" ? raw : JSON.stringify(raw)}`;
}
