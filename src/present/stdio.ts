import { messageOf, StateError } from "../core/errors.ts";
import { printable, render, type Text } from "./text.ts";

/** Results go to `out`, all else to `err`. */
export interface Stdio {
  readonly out: Channel;
  readonly err: Channel;
  readonly stdinIsTerminal: boolean;
  /** Whether someone is there to answer a question. */
  readonly canAsk: boolean;
}

export function processStdio(): Stdio {
  const err = new Channel(Deno.stderr);
  const stdinIsTerminal = Deno.stdin.isTerminal();
  return { out: new Channel(Deno.stdout, err), err, stdinIsTerminal, canAsk: stdinIsTerminal && err.canRedraw };
}

/** Undefined where no terminal tells. */
export function windowSize(): { columns: number; rows: number } | undefined {
  try {
    const size = Deno.consoleSize();
    return size.columns > 0 && size.rows > 0 ? size : undefined;
  } catch {
    return undefined;
  }
}

interface Sink {
  isTerminal(): boolean;
  writeSync(bytes: Uint8Array): number;
}

const CLEAR_LINE = "\r\x1b[K";
const ATOMIC_PIPE_BYTES = 4096;
const NEWLINE = 10;
const encoder = new TextEncoder();

/** One output stream. Writes are whole and synchronous, so exiting never cuts one short. */
export class Channel {
  readonly isTerminal: boolean;
  readonly canRedraw: boolean;
  readonly colour: boolean;
  /** Why output was lost, unless its reader just left. */
  failure: StateError | undefined;
  #showsStatus = false;
  #closed = false;

  /** `statusOwner` is the channel whose status line shares this one's terminal. */
  constructor(private readonly sink: Sink, private readonly statusOwner?: Channel) {
    this.isTerminal = sink.isTerminal();
    this.canRedraw = this.isTerminal && Deno.env.get("TERM") !== "dumb";
    this.colour = this.canRedraw && !Deno.env.get("NO_COLOR");
  }

  get columns(): number {
    return (this.isTerminal && windowSize()?.columns) || 80;
  }

  /** Prints each text as a line. */
  print(lines: readonly Text[]): void {
    if (lines.length > 0) this.draw(lines.map((line) => `${render(line, this.colour)}\n`).join(""));
  }

  /** Passes data to a program byte for byte. A terminal still gets no control code. */
  printExactly(data: string): void {
    this.draw(this.isTerminal ? printable(data) : data);
  }

  /** Writes as it is. Only for text that has been made harmless, as all that the terminal UI draws has. */
  draw(codes: string): void {
    (this.statusOwner ?? this).clearStatus();
    this.#write(codes);
  }

  /** Shows one line in the place of the last, until anything else is printed. Only a terminal gets it. */
  showStatus(text: string): void {
    if (!this.canRedraw) return;
    // Other characters may be two cells wide, and a line that wraps cannot be redrawn.
    const narrow = text.replace(/[^ -~█░…]/gu, "?").slice(0, this.columns - 1);
    this.#write(CLEAR_LINE + render({ style: "dim", text: narrow }, this.colour));
    this.#showsStatus = true;
  }

  clearStatus(): void {
    if (this.#showsStatus) this.#write(CLEAR_LINE);
    this.#showsStatus = false;
  }

  #write(text: string): void {
    for (let rest = encoder.encode(text); rest.length > 0 && !this.#closed;) {
      try {
        rest = rest.subarray(this.sink.writeSync(nextPiece(rest)));
      } catch (cause) {
        // A pipe that another program made non-blocking is full until its reader catches up.
        if ((cause as { code?: string }).code === "EAGAIN" || cause instanceof Deno.errors.WouldBlock) pause(5);
        else this.#close(cause);
      }
    }
  }

  #close(cause: unknown): void {
    this.#closed = true;
    if (this.isTerminal || cause instanceof Deno.errors.BrokenPipe) return;
    this.failure = new StateError(`Could not write the output: ${messageOf(cause)}`, { cause });
  }
}

/**
 * Deno buffers what follows a write's last newline, and may then report a full pipe for bytes that it has taken, so that
 * a retry repeats them. Whole lines that fit one atomic write, or a long run without a newline, pass its buffer by.
 */
function nextPiece(bytes: Uint8Array): Uint8Array {
  const piece = bytes.subarray(0, ATOMIC_PIPE_BYTES);
  return piece.subarray(0, piece.lastIndexOf(NEWLINE) + 1 || piece.length);
}

function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
