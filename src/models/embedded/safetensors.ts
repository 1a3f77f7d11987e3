// Reads safetensors files: eight bytes of header length, a JSON header, then each tensor's bytes.
import { listAt, numberAt, parseJson, textAt } from "../json.ts";

export interface StoredTensor {
  readonly name: string;
  /** Outermost dimension first. */
  readonly shape: readonly number[];
  readonly type: keyof typeof WIDTH;
  readonly path: string;
  readonly offset: number;
}

const WIDTH = { F32: 4, F16: 2, BF16: 2 } as const;
const LARGEST_HEADER = 100_000_000;

export async function listTensors(path: string): Promise<StoredTensor[]> {
  using file = await Deno.open(path);
  const length = Number(new DataView(await readExactly(file, 0, 8)).getBigUint64(0, true));
  const header = length <= LARGEST_HEADER && parseJson(new TextDecoder().decode(await readExactly(file, 8, length)));
  if (!header) throw new Error(`${path} is not a safetensors file`);
  return Object.entries(header).filter(([name]) => name !== "__metadata__").map(([name, entry]) => {
    const type = textAt(entry, "dtype");
    if (type !== "F32" && type !== "F16" && type !== "BF16") {
      throw new Error(`${name} has the unsupported type ${type}`);
    }
    const shape = (listAt(entry, "shape") ?? []).map(Number);
    return { name, shape, type, path, offset: 8 + length + (numberAt(entry, "data_offsets", 0) ?? 0) };
  });
}

export function elementsOf({ shape }: StoredTensor): number {
  return shape.reduce((product, size) => product * size, 1);
}

/** The tensor's values in order, at most `step` at a time. */
export async function* readValues(tensor: StoredTensor, step: number): AsyncGenerator<Float32Array> {
  using file = await Deno.open(tensor.path);
  const width = WIDTH[tensor.type];
  for (let done = 0, total = elementsOf(tensor); done < total; done += step) {
    const buffer = await readExactly(file, tensor.offset + done * width, Math.min(step, total - done) * width);
    if (tensor.type === "F32") yield new Float32Array(buffer);
    else yield tensor.type === "F16" ? new Float32Array(new Float16Array(buffer)) : fromBfloat16(buffer);
  }
}

/** A bfloat16 is the upper half of a float32. */
function fromBfloat16(buffer: ArrayBuffer): Float32Array {
  const halves = new Uint16Array(buffer);
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = halves[i] << 16;
  return new Float32Array(bits.buffer);
}

async function readExactly(file: Deno.FsFile, position: number, length: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  await file.seek(position, Deno.SeekMode.Start);
  for (let filled = 0; filled < length;) {
    const read = await file.read(bytes.subarray(filled));
    if (read === null) throw new Error("a safetensors file ends too early");
    filled += read;
  }
  return bytes.buffer;
}
