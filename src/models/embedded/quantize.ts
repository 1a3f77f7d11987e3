export const Q8_BLOCK_VALUES: number = 32;
export const Q8_BLOCK_BYTES: number = 2 + Q8_BLOCK_VALUES;

/** Q8_0: each block is a float16 scale and 32 signed bytes. Rounds in float32 as llama.cpp does, to give its bytes. */
export function quantizeQ8(values: Float32Array): Uint8Array {
  const output = new Int8Array(values.length / Q8_BLOCK_VALUES * Q8_BLOCK_BYTES);
  const view = new DataView(output.buffer);
  for (let start = 0, at = 0; start < values.length; start += Q8_BLOCK_VALUES, at += Q8_BLOCK_BYTES) {
    let largest = 0;
    for (let i = 0; i < Q8_BLOCK_VALUES; i++) {
      const size = Math.abs(values[start + i]);
      if (size > largest) largest = size;
    }
    const scale = Math.fround(largest / 127);
    const inverse = scale === 0 ? 0 : Math.fround(1 / scale);
    view.setFloat16(at, scale, true);
    for (let i = 0; i < Q8_BLOCK_VALUES; i++) {
      const scaled = Math.fround(values[start + i] * inverse);
      // Halves round away from zero. Signs are random, so this avoids a branch on them.
      output[at + 2 + i] = ((scaled + scaled) | 0) - (scaled | 0);
    }
  }
  return new Uint8Array(output.buffer);
}
