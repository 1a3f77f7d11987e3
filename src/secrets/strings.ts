/** These hold our own names and ids, by which programs tell things apart. */
const OWN_KEY = /^(type|kind|status|outcome|role|purpose|format|at|id|root|path|\w+_(id|at|path))$/;
/** Of each of a memo's two generations. */
const MAX_REMEMBERED_CHARS = 2 << 20;
const ENTRY_CHARS = 64;

/** A copy of a JSON value with each string mapped, but for those under the key `exact`. */
export function mapStrings<Value>(value: Value, map: (text: string) => string, exact?: string): Value {
  if (typeof value === "string") return map(value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, map, exact)) as Value;
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy = { ...value };
  for (const key in copy) {
    const stays = key === exact || typeof copy[key] === "string" && OWN_KEY.test(key);
    if (!stays) copy[key] = mapStrings(copy[key], map, exact);
  }
  return copy;
}

/** Remembers what recent texts became, since an agent sends its whole conversation again at each step. */
export class TextMemo {
  clearings: number = 0;
  #recent = new Map<string, string>();
  #older = new Map<string, string>();
  #chars = 0;

  get(text: string): string | undefined {
    const recent = this.#recent.get(text);
    if (recent !== undefined) return recent;
    const older = this.#older.get(text);
    if (older !== undefined) this.set(text, older);
    return older;
  }

  set(text: string, result: string): void {
    if (this.#chars > MAX_REMEMBERED_CHARS) [this.#older, this.#recent, this.#chars] = [this.#recent, new Map(), 0];
    this.#recent.set(text, result);
    this.#chars += text.length + ENTRY_CHARS;
  }

  clear(): void {
    this.#recent.clear();
    this.#older.clear();
    this.#chars = 0;
    this.clearings++;
  }
}
