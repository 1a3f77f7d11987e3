/** Remembers a value for each of the latest texts, up to about twice `capacity` characters of them. */
export class TextCache<Value> {
  #newer = new Map<string, Value>();
  #older = new Map<string, Value>();
  #length = 0;

  constructor(private readonly capacity: number = 1_000_000) {}

  get(text: string): Value | undefined {
    const value = this.#newer.get(text) ?? this.#older.get(text);
    return value === undefined ? value : this.set(text, value);
  }

  set(text: string, value: Value): Value {
    if (!this.#newer.has(text)) this.#length += text.length;
    this.#newer.set(text, value);
    if (this.#length > this.capacity) [this.#older, this.#newer, this.#length] = [this.#newer, new Map(), 0];
    return value;
  }
}
