// Compiles while every released event keeps its fields, their types and their words. An error names what is lost.
import type { CraEvent } from "../../../src/core/events.ts";
import type { CraEvent as ReleasedEvent } from "../../fixtures/released/events.ts";

type Kind<T> = T extends string ? "string"
  : T extends number ? "number"
  : T extends boolean ? "boolean"
  : T extends null ? "null"
  : T extends undefined ? "absent"
  : T extends readonly unknown[] ? "array"
  : "object";

/** Such as `check.started.purpose: string` and `check.started.purpose may be lint`. */
type Facts<T, Path extends string> = T extends unknown ? `${Path}: ${Kind<T>}` | InnerFacts<T, Path> : never;

type InnerFacts<T, Path extends string> = T extends readonly (infer Item)[] ? Facts<Item, `${Path}[]`>
  : T extends object ? { [Key in keyof T & string]: Facts<T[Key], `${Path}.${Key}`> }[keyof T & string]
  : T extends string ? `${Path} may be ${string extends T ? "any text" : T}`
  : never;

type EventFacts<Event> = Event extends { type: infer Type extends string } ? Facts<Event, Type> : never;
type Released = EventFacts<ReleasedEvent>;
type Today = EventFacts<CraEvent>;
type AnyKindOf<Fact> = Fact extends `${infer Path}: ${string}` ? `${Path}: ${string}` : never;

type None<Fact extends never> = Fact;

export type Lost = None<Exclude<Released, Today>>;
/** A field that may now be null or absent breaks its readers too. */
export type Widened = None<Exclude<Extract<Today, AnyKindOf<Released>>, Released>>;
