// Refuses the system calls that lead around namespaces or Landlock.
import { type Program, words } from "./program.ts";
import type { SystemCall } from "./system-calls.ts";

export interface Refusal {
  readonly call: SystemCall;
  readonly error: number;
  /** Refuses only some of the calls: by the low half of one argument, after a mask. */
  readonly where?:
    & { readonly argument: number; readonly mask?: number }
    & (
      | { readonly isOneOf: readonly number[] }
      | { readonly isNoneOf: readonly number[] }
    );
}

const [EACCES, ENOSYS, ENETUNREACH] = [13, 38, 101];
export const FAMILIES = { unix: 1, inet: 2, inet6: 10, netlink: 16 } as const;

const absent = (...calls: SystemCall[]): Refusal[] => calls.map((call) => ({ call, error: ENOSYS }));

/** io_uring makes calls that no filter sees. */
export const UNFILTERED: readonly Refusal[] = absent("io_uring_setup");
export const KEYRINGS: readonly Refusal[] = absent("add_key", "keyctl", "request_key");
export const SHARED_MEMORY: readonly Refusal[] = absent(
  "shmat",
  "shmctl",
  "msgctl",
  "msgrcv",
  "msgsnd",
  "semctl",
  "semop",
  "semtimedop",
);

const [ACCESS_MODE, O_TRUNC] = [0x3, 0x200];
const WITHOUT_WRITING = { mask: ACCESS_MODE | O_TRUNC, isOneOf: [O_TRUNC, ACCESS_MODE | O_TRUNC] };
/** The ways to empty a file without opening it for writing. */
export const TRUNCATION: readonly Refusal[] = [
  { call: "truncate", error: EACCES },
  { call: "open", error: EACCES, where: { argument: 1, ...WITHOUT_WRITING } },
  { call: "openat", error: EACCES, where: { argument: 2, ...WITHOUT_WRITING } },
  ...absent("openat2"),
];

/** The error is one whose text tells whoever reads it what is wrong. */
export function socketsOtherThan(families: readonly number[]): Refusal[] {
  const [TYPE, STREAM, PACKETS] = [0xf, 1, 5];
  const sockets: Refusal = { call: "socket", error: ENETUNREACH, where: { argument: 0, isNoneOf: families } };
  // One of a pair of datagram sockets can send to any other.
  const pairs: Refusal = {
    call: "socketpair",
    error: ENETUNREACH,
    where: { argument: 1, mask: TYPE, isNoneOf: [STREAM, PACKETS] },
  };
  return families.includes(FAMILIES.unix) ? [sockets] : [sockets, pairs];
}

type Instruction = readonly [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const and = (mask: number): Instruction => [0x54, 0, 0, mask];
const ifEqual = (value: number, skip: number, otherwise: number): Instruction => [0x15, skip, otherwise, value];
const ifAtLeast = (value: number, skip: number, otherwise: number): Instruction => [0x35, skip, otherwise, value];
const refuse = (error: number): Instruction => [0x06, 0, 0, 0x50000 | error];
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000];
const [NUMBER, ARCHITECTURE, ARGUMENTS] = [0, 4, 16];
const FIRST_X32_CALL = 0x40000000;

/** A call may be named once. 32-bit programs have other numbers, so all of their calls are refused. */
export function filterCalls(program: Program, refusals: readonly Refusal[]): void {
  const { auditArch, numberOf } = program.processor;
  const filter: Instruction[] = [
    load(ARCHITECTURE),
    ifEqual(auditArch, 0, 2),
    load(NUMBER),
    ifAtLeast(FIRST_X32_CALL, 0, 1),
    refuse(ENOSYS),
    ...refusals.flatMap((refusal) => {
      const [number, verdict] = [numberOf(refusal.call), verdictOn(refusal)];
      return number === undefined ? [] : [ifEqual(number, 0, verdict.length), ...verdict];
    }),
    ALLOW,
  ];
  const code = Uint32Array.from(filter.flatMap(([code, yes, no, operand]) => [code | yes << 16 | no << 24, operand]));
  const [SET_SECCOMP, BY_FILTER] = [22, 2];
  const address = program.place(new Uint8Array(code.buffer));
  program.must("filter system calls", "prctl", SET_SECCOMP, BY_FILTER, words(filter.length, address));
}

function verdictOn({ error, where }: Refusal): Instruction[] {
  if (!where) return [refuse(error)];
  const values = "isOneOf" in where ? where.isOneOf : where.isNoneOf;
  return [
    load(ARGUMENTS + 8 * where.argument),
    and(where.mask ?? 0xffffffff),
    ...values.map((value, index) => ifEqual(value, values.length - index, 0)),
    ..."isOneOf" in where ? [ALLOW, refuse(error)] : [refuse(error), ALLOW],
  ];
}
