const SLOT_WORDS = 4;

/**
 * Remembers a number for each slice of text by a 64-bit hash. Code repeats its words so often that nearly every
 * look-up hits, and unlike a Map this makes no string to do so. A slice that loses its slot is computed again.
 */
export class SliceCache {
  readonly #slots: Int32Array;

  constructor(private readonly compute: (slice: string) => number, private readonly slotBits: number = 17) {
    this.#slots = new Int32Array(SLOT_WORDS << slotBits);
  }

  get(text: string, start: number, end: number): number {
    let first = 0x811c9dc5 | 0;
    let second = end - start;
    for (let i = start; i < end; i++) {
      const code = text.charCodeAt(i);
      first = Math.imul(first ^ code, 0x01000193);
      second = Math.imul((second << 13 | second >>> 19) + code, 0x9e3779b1);
    }
    const slots = this.#slots;
    const at = (second >>> (32 - this.slotBits)) * SLOT_WORDS;
    if (slots[at] !== first || slots[at + 1] !== second) {
      slots[at + 2] = this.compute(text.slice(start, end));
      slots[at] = first;
      slots[at + 1] = second;
    }
    return slots[at + 2];
  }

  clear(): void {
    this.#slots.fill(0);
  }
}
