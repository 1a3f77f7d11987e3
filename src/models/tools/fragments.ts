// Puts together the calls that a server has parsed and sends in pieces.
import type { CallFragment } from "../backend.ts";
import { parseJson } from "../json.ts";
import type { ToolSpec } from "../types.ts";
import { bareName, type Draft, faulty } from "./drafts.ts";
import { callOf } from "./json-calls.ts";

type Gathered = { -readonly [Key in keyof CallFragment]: CallFragment[Key] };

export class Fragments {
  readonly #calls: Gathered[] = [];

  get isEmpty(): boolean {
    return this.#calls.length === 0;
  }

  add(fragment: CallFragment): void {
    const call = this.#continued(fragment);
    if (!call) return void this.#calls.push({ ...fragment });
    const [before, more] = [call.arguments, fragment.arguments];
    call.id ||= fragment.id;
    call.name ||= fragment.name;
    // Some servers start with an empty object, and then send the real one.
    if (typeof more !== "string") call.arguments = more ?? before;
    else if (more) call.arguments = typeof before === "string" && before !== "{}" ? before + more : more;
  }

  /** Servers close the JSON of a call that was cut off, so a last one that came as text is not trusted then. */
  settle(
    tools: readonly ToolSpec[],
    isCutOff: boolean,
  ): { calls: (Draft & Pick<CallFragment, "id">)[]; isCallCut: boolean } {
    const isRepeat = ({ id, name, arguments: given, fault }: Gathered, at: number): boolean =>
      at > 0 && !given && !fault && id === this.#calls[at - 1].id && name === this.#calls[at - 1].name;
    const gathered = this.#calls.filter((call, at) => !isRepeat(call, at));
    const isCallCut = isCutOff && gathered.length > 0 && typeof gathered.at(-1)!.arguments !== "object";
    const calls = gathered.slice(0, isCallCut ? -1 : undefined).map(({ id, name = "", arguments: given, fault }) => (
      { id, ...fault ? faulty(tools, name, fault) : callOf(tools, bareName(name), given) }
    ));
    return { calls, isCallCut };
  }

  /** Servers leave out ids and indexes, or give every call the same, so a name after whole arguments starts a call too. */
  #continued({ index, id, name, fault }: CallFragment): Gathered | undefined {
    if (fault) return undefined;
    const last = this.#calls.at(-1);
    const same = index === undefined
      ? this.#calls.findLast((call) => !id || call.id === id)
      : this.#calls.findLast((call) => call.index === index);
    if (!same) return name || (id && index !== undefined) ? undefined : last;
    if (!name || !same.name) return same;
    const given = same.arguments;
    const isWhole = typeof given === "string" ? parseJson(given) !== undefined : given !== undefined;
    return isWhole || name !== same.name || (id && same.id && id !== same.id) ? undefined : same;
  }
}
