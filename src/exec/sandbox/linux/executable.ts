// A program as an ELF file that exists only in memory, where no command can change it and no mount forbids running it.
import { Buffer } from "node:buffer";
import type { Processor } from "./processors.ts";

const [CODE_SEGMENT, TABLE_SEGMENT] = [0x400000, 0x800000];
const [HEADER_BYTES, SEGMENT_BYTES, CODE_OFFSET, TABLE_OFFSET] = [64, 56, 256, 512];
const [LOAD, STACK] = [1, 0x6474e551];
const [EXECUTE, WRITE, READ] = [1, 2, 4];
const LARGEST_PAGE = 0x10000;

export const TABLE_ADDRESS: number = TABLE_SEGMENT + TABLE_OFFSET;

export function executableOf(processor: Processor, table: Uint8Array): Uint8Array {
  const file = Buffer.alloc(TABLE_OFFSET + table.length);
  const segments = [
    { type: LOAD, flags: READ | EXECUTE, address: CODE_SEGMENT, size: TABLE_OFFSET },
    { type: LOAD, flags: READ | WRITE, address: TABLE_SEGMENT, size: file.length },
    { type: STACK, flags: READ | WRITE, address: 0, size: 0 },
  ];
  // 64 bits, little-endian, version 1; then an executable at a fixed address.
  file.write("\x7fELF\x02\x01\x01", "latin1");
  file.writeUInt16LE(2, 16);
  file.writeUInt16LE(processor.machine, 18);
  file.writeUInt32LE(1, 20);
  file.writeUInt32LE(CODE_SEGMENT + CODE_OFFSET, 24);
  file.writeUInt32LE(HEADER_BYTES, 32);
  [HEADER_BYTES, SEGMENT_BYTES, segments.length].forEach((value, index) => file.writeUInt16LE(value, 52 + 2 * index));
  segments.forEach(({ type, flags, address, size }, index) => {
    const start = HEADER_BYTES + index * SEGMENT_BYTES;
    file.writeUInt32LE(type, start);
    file.writeUInt32LE(flags, start + 4);
    [0, address, address, size, size, LARGEST_PAGE].forEach((value, at) =>
      file.writeUInt32LE(value, start + 8 + 8 * at)
    );
  });
  file.set(processor.assemble(TABLE_ADDRESS), CODE_OFFSET);
  file.set(table, TABLE_OFFSET);
  return file;
}

const LIBC = {
  memfd_create: { parameters: ["buffer", "u32"], result: "i32" },
  write: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  close: { parameters: ["i32"], result: "i32" },
} as const;
const [CLOSE_ON_EXEC, MAY_EXECUTE] = [0x1, 0x10];

/** A path by which our children can run these bytes, until it is disposed of. */
export function inMemory(bytes: Uint8Array): Disposable & { readonly path: string } {
  using stack = new DisposableStack();
  const libc = stack.adopt(Deno.dlopen("libc.so.6", LIBC), (library) => library.close()).symbols;
  const name = Buffer.from("cra-sandbox\0");
  // Kernels before 6.3 refuse the second flag, and later ones can be set to need it.
  let descriptor = libc.memfd_create(name, CLOSE_ON_EXEC | MAY_EXECUTE);
  if (descriptor < 0) descriptor = libc.memfd_create(name, CLOSE_ON_EXEC);
  if (descriptor < 0) throw new Error("the kernel gives no file in memory");
  stack.defer(() => void libc.close(descriptor));
  const written = libc.write(descriptor, Buffer.from(bytes), BigInt(bytes.length));
  if (Number(written) !== bytes.length) throw new Error("the launcher does not fit in memory");
  const path = `/proc/${Deno.readLinkSync("/proc/self")}/fd/${descriptor}`;
  const held = stack.move();
  return { path, [Symbol.dispose]: () => held.dispose() };
}
