// The launcher's only code: a loop that makes the system calls in a table. It is assembled here for each processor.
import { Buffer } from "node:buffer";
import { SYSTEM_CALLS, type SystemCall } from "./system-calls.ts";

/** Offsets in a step. It starts with seven addresses: of the call's number, and of its six arguments. */
export const STEP = { result: 56, ifPositive: 64, ifZero: 72, ifNegative: 80, size: 88 } as const;
/** Offsets at the table's start. The loop fills in the first two: its own arguments less the first, and variables. */
export const HEAD = { arguments: 0, environment: 8, firstStep: 16, size: 24 } as const;

export interface Processor {
  /** Its names in an ELF header and to seccomp. */
  readonly machine: number;
  readonly auditArch: number;
  readonly noFollow: number;
  numberOf(call: SystemCall): number | undefined;
  /** `table` is the table's address, below 2³¹. */
  assemble(table: number): Uint8Array;
}

export const PROCESSORS: Readonly<Record<typeof Deno.build.arch, Processor>> = {
  x86_64: {
    machine: 62,
    auditArch: 0xc000003e,
    noFollow: 0x20000,
    numberOf: (call) => SYSTEM_CALLS[call][0],
    assemble: assembleX86,
  },
  aarch64: {
    machine: 183,
    auditArch: 0xc00000b7,
    noFollow: 0x8000,
    numberOf: (call) => SYSTEM_CALLS[call][1],
    assemble: assembleArm,
  },
};

function assembleX86(table: number): Uint8Array {
  const [rax, rcx, rdx, step, rsp, rsi, rdi, r8, r9, r10] = [0, 1, 2, 3, 4, 6, 7, 8, 9, 10];
  /** An instruction on a 64-bit register and the memory at `base + offset`. */
  const onMemory = (...opcode: number[]) => (register: number, base: number, offset: number = 0): number[] => [
    0x48 | (register >> 3) << 2 | base >> 3,
    ...opcode,
    0x40 | (register & 7) << 3 | base & 7,
    ...base === rsp ? [0x24] : [],
    offset,
  ];
  const [load, store, address] = [onMemory(0x8b), onMemory(0x89), onMemory(0x8d)];
  const [loadIfZero, loadIfNegative] = [onMemory(0x0f, 0x44), onMemory(0x0f, 0x48)];
  const set = (register: number, value: number): number[] => [0xb8 | register, ...littleEndian([value])];
  const addWords = (register: number, count: number): number[] => [
    0x48,
    0x8d,
    register << 3 | 4,
    0xc0 | count << 3 | register,
  ];
  const test = (register: number): number[] => [0x48, 0x85, 0xc0 | register << 3 | register];
  const systemCall = [0x0f, 0x05];
  const forEver = (body: number[]): number[] => [...body, 0xeb, -(body.length + 2) & 0xff];
  return Uint8Array.from([
    set(step, table),
    load(rax, rsp),
    address(rcx, rsp, 16),
    store(rcx, step, HEAD.arguments),
    addWords(rcx, rax),
    store(rcx, step, HEAD.environment),
    load(step, step, HEAD.firstStep),
    forEver([
      ...[rax, rdi, rsi, rdx, r10, r8, r9].flatMap((to, index) => [load(to, step, 8 * index), load(to, to)]),
      systemCall,
      load(rcx, step, STEP.result),
      store(rax, rcx),
      test(rax),
      load(rcx, step, STEP.ifPositive),
      loadIfZero(rcx, step, STEP.ifZero),
      loadIfNegative(rcx, step, STEP.ifNegative),
      address(step, rcx),
    ].flat()),
  ].flat());
}

function assembleArm(table: number): Uint8Array {
  const [x0, x1, x8, next, other, step, sp] = [0, 1, 8, 9, 10, 19, 31];
  const [EQUAL, LESS] = [0x0, 0xb];
  const onMemory = (opcode: number) => (register: number, base: number, offset: number = 0): number =>
    opcode | offset / 8 << 10 | base << 5 | register;
  const [load, store] = [onMemory(0xf9400000), onMemory(0xf9000000)];
  const set = (register: number, value: number): number[] => [
    0xd2800000 | (value & 0xffff) << 5 | register,
    0xf2a00000 | value >> 16 << 5 | register,
  ];
  const address = (register: number, base: number, offset: number): number =>
    0x91000000 | offset << 10 | base << 5 | register;
  const addWords = (register: number, count: number): number => 0x8b000c00 | count << 16 | register << 5 | register;
  const test = (register: number): number => 0xf100001f | register << 5;
  const choose = (to: number, condition: number, ifSo: number, ifNot: number): number =>
    0x9a800000 | ifNot << 16 | condition << 12 | ifSo << 5 | to;
  const systemCall = 0xd4000001;
  const forEver = (body: number[]): number[] => [...body, 0x14000000 | -body.length & 0x3ffffff];
  return littleEndian([
    ...set(step, table),
    load(x0, sp),
    address(x1, sp, 16),
    store(x1, step, HEAD.arguments),
    addWords(x1, x0),
    store(x1, step, HEAD.environment),
    load(step, step, HEAD.firstStep),
    ...forEver([
      ...[x8, 0, 1, 2, 3, 4, 5].flatMap((to, index) => [load(to, step, 8 * index), load(to, to)]),
      systemCall,
      load(next, step, STEP.result),
      store(x0, next),
      test(x0),
      load(next, step, STEP.ifPositive),
      load(other, step, STEP.ifZero),
      choose(next, EQUAL, other, next),
      load(other, step, STEP.ifNegative),
      choose(step, LESS, other, next),
    ]),
  ]);
}

function littleEndian(words: readonly number[]): Uint8Array {
  return Buffer.from(Uint32Array.from(words).buffer);
}
