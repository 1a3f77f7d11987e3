// How a use case declares what it takes. The command line makes its flags from that, and a program's request is held to it.
import type { SettingName, Settings } from "../config/settings.ts";
import { didYouMean } from "../config/suggest.ts";
import { complaint, type ValueType } from "../config/values.ts";
import { SchemaError } from "../core/errors.ts";
import { SETTINGS } from "./settings-table.ts";

export interface Option {
  readonly type: ValueType<unknown>;
  readonly help: string;
  /** What stands for its value in help; a switch has none. */
  readonly placeholder?: string;
  readonly short?: string;
  readonly repeats?: true;
}

/** By name: `dry_run` is the flag `--dry-run`. */
export type Options = Readonly<Record<string, Option>>;

export type OptionValues<O extends Options> = {
  readonly [Name in keyof O]?: O[Name]["type"] extends ValueType<infer T>
    ? O[Name] extends { repeats: true } ? readonly T[] : T
    : never;
};

export interface Form {
  readonly options: Options;
  /** Those of config.toml that it uses. */
  readonly settings: readonly SettingName[];
  /** Keys that are no flag, such as the task. The use case checks their values. */
  readonly fields?: readonly string[];
}

export type FilledIn<F extends Form> = OptionValues<F["options"]> & Pick<Settings, F["settings"][number]>;

/** The form's options and settings, as the flags that they are on the command line. */
export function flagsOf({ options, settings }: Form): Options {
  return { ...options, ...Object.fromEntries(settings.map((name) => [name, SETTINGS[name]])) };
}

/** The request over those of the defaults that the form takes. Throws one error that lists every problem. */
export function fillIn<Request extends object>(form: Form, request: Request, defaults: object = {}): Request {
  const [flags, fields = []] = [flagsOf(form), form.fields];
  const problems: string[] = [];
  const read = ([key, raw]: [string, unknown]): [string, unknown] => {
    if (fields.includes(key)) return [key, raw];
    if (!Object.hasOwn(flags, key)) {
      problems.push(`${key} is not taken here.${didYouMean(key, [...Object.keys(flags), ...fields])}`);
      return [key, raw];
    }
    const { type, repeats } = flags[key];
    const readOne = (one: unknown): unknown => type.read(one) ?? problems.push(complaint(key, type, one));
    return [key, repeats ? [raw].flat().map(readOne) : readOne(raw)];
  };
  const entries = [...Object.entries(defaults).filter(([key]) => Object.hasOwn(flags, key)), ...Object.entries(request)]
    .filter(([, raw]) => raw !== undefined).map(read);
  if (problems.length > 0) throw new SchemaError("Invalid options", problems);
  return Object.fromEntries(entries) as Request;
}
