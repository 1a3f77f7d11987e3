// A list of system calls, made into a program that confines itself and then becomes the shell. cra cannot make these
// calls itself: namespaces are refused to a process with threads, and a fork of V8 may hang on a lock.
import { LAUNCH_FAILURE } from "../types.ts";
import { executableOf, TABLE_ADDRESS } from "./executable.ts";
import { HEAD, type Processor, PROCESSORS, STEP } from "./processors.ts";
import { SIGNALS, type SystemCall } from "./system-calls.ts";

/** Eight bytes of the program's memory, which are read when the call is made. */
export interface Cell {
  readonly at: number;
}

/** A text or bytes stand for their address. */
export type Argument = number | string | Uint8Array | Cell;

type Outcome = "ifPositive" | "ifZero" | "ifNegative";
const SUCCESS: readonly Outcome[] = ["ifPositive", "ifZero"];
const ENCODER = new TextEncoder();

export class Program {
  #table = new Uint8Array(2 ** 16);
  #view = new DataView(this.#table.buffer);
  readonly #constants = new Map<number | string, Cell>();
  #size: number = HEAD.size;
  /** The places that are to point at whichever step comes next. */
  #open: number[] = [TABLE_ADDRESS + HEAD.firstStep];

  constructor(readonly processor: Processor = PROCESSORS[Deno.build.arch]) {}

  /** Copies bytes into the program, and returns their address. */
  place(bytes: Uint8Array): number {
    const address = this.#reserve(bytes.length);
    this.#table.set(bytes, address - TABLE_ADDRESS);
    return address;
  }

  /** If the call fails, the program says that it could not do `what`, and ends. */
  must(what: string, call: SystemCall, ...args: Argument[]): Cell {
    return this.call(call, args, { otherwise: (error) => this.#fail(what, error) });
  }

  /** Goes on after a failure too, once `otherwise` has run. `then` runs only after a success. */
  call(
    call: SystemCall,
    args: readonly Argument[],
    options: { into?: Cell; then?: (result: Cell) => void; otherwise?: (error: Cell) => void } = {},
  ): Cell {
    const { into = { at: this.#reserve(8) }, then, otherwise } = options;
    const step = this.#step(call, args, into);
    this.#open = [
      ...this.#branch(step, ["ifNegative"], () => otherwise?.(into)),
      ...this.#branch(step, SUCCESS, () => then?.(into)),
    ];
    return into;
  }

  /** `child` must end in `exit` or `becomeShell`. Returns the child's process id. */
  fork(child: () => void): Cell {
    const pid = { at: this.#reserve(8) };
    const step = this.#step("clone", [SIGNALS.child], pid);
    this.#branch(step, ["ifNegative"], () => this.#fail("start a process", pid));
    if (this.#branch(step, ["ifZero"], child).length > 0) throw new Error("A child must not go on as its parent.");
    this.#open = [step + STEP.ifPositive];
    return pid;
  }

  /** Returns the child's exit code. */
  waitFor(pid: Cell): Cell {
    const [BY_ID, WHEN_ENDED, STATUS_OFFSET] = [1, 4, 24];
    const info = this.#reserve(128);
    this.must("wait for a process", "waitid", BY_ID, pid, info, WHEN_ENDED);
    return { at: info + STATUS_OFFSET };
  }

  exit(code: Argument): void {
    this.call("exit_group", [code]);
    this.#open = [];
  }

  /** The program's own arguments, from the second on, are the shell's. */
  becomeShell(): void {
    const [args, env] = [HEAD.arguments, HEAD.environment].map((offset) => ({ at: TABLE_ADDRESS + offset }));
    this.must("start /bin/sh", "execve", "/bin/sh", args, env);
    this.#open = [];
  }

  toExecutable(): Uint8Array {
    return executableOf(this.processor, this.#table.subarray(0, this.#size));
  }

  /** The exit code is then 256 less the error's number. */
  #fail(what: string, error: Cell): void {
    const message = ENCODER.encode(`${LAUNCH_FAILURE}${what}\n`);
    this.call("write", [2, message, message.length]);
    this.exit(error);
  }

  #step(call: SystemCall, args: readonly Argument[], result: Cell): number {
    const values = [this.processor.numberOf(call)!, ...args, 0, 0, 0, 0, 0, 0].slice(0, 7);
    const cells = [...values.map((value) => this.#cellOf(value)), result];
    const step = this.#reserve(STEP.size);
    cells.forEach(({ at }, index) => this.#set(step + 8 * index, at));
    for (const place of this.#open) this.#set(place, step);
    return step;
  }

  /** Adds the steps that follow these outcomes, and returns where they lead on. */
  #branch(step: number, outcomes: readonly Outcome[], add: () => void): number[] {
    this.#open = outcomes.map((outcome) => step + STEP[outcome]);
    add();
    return this.#open;
  }

  #cellOf(value: Argument): Cell {
    if (value instanceof Uint8Array) return this.#cellWith(this.place(value));
    if (typeof value === "object") return value;
    if (!this.#constants.has(value)) {
      this.#constants.set(
        value,
        this.#cellWith(typeof value === "number" ? value : this.place(ENCODER.encode(`${value}\0`))),
      );
    }
    return this.#constants.get(value)!;
  }

  #cellWith(value: number): Cell {
    const at = this.#reserve(8);
    this.#set(at, value);
    if (value < 0) this.#set(at + 4, -1);
    return { at };
  }

  #reserve(bytes: number): number {
    const start = this.#size;
    this.#size += Math.ceil(bytes / 8) * 8;
    if (this.#size > this.#table.length) {
      this.#table = new Uint8Array(this.#table.buffer.transfer(2 * this.#size));
      this.#view = new DataView(this.#table.buffer);
    }
    return TABLE_ADDRESS + start;
  }

  #set(address: number, pointer: number): void {
    this.#view.setUint32(address - TABLE_ADDRESS, pointer, true);
  }
}

/** A structure of 64-bit fields. */
export function words(...values: readonly number[]): Uint8Array {
  return new Uint8Array(BigInt64Array.from(values, BigInt).buffer);
}
