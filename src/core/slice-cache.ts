const SLOT_WORDS = 4;
export const HASH_SEED: number = 0x811c9dc5 | 0;

export function firstHash(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

export function secondHash(hash: number, code: number): number {
  return Math.imul((hash << 13 | hash >>> 19) + code, 0x9e3779b1);
}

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
    let first = HASH_SEED;
    let second = HASH_SEED;
    for (let i = start; i < end; i++) {
      const code = text.charCodeAt(i);
      first = firstHash(first, code);
      second = secondHash(second, code);
    }
    return this.getHashed(first, second, text, start, end);
  }

  /** For a loop that hashes each character as it looks for the slice's end, which is twice as fast as two loops. */
  getHashed(first: number, second: number, text: string, start: number, end: number): number {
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
