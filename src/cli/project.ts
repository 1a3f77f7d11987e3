// From a command line to a call of the project.
import type { CallOptions } from "../app/call.ts";
import type { FilledIn, Form } from "../app/form.ts";
import { openProject, type Project } from "../app/project.ts";
import { askThrough } from "../present/questions.ts";
import type { CommandLine, Invocation } from "./command.ts";

/** A command indexes a repository for the first time only when it is told to. */
export function projectOf({ flags }: Invocation): Promise<Project> {
  return openProject(flags.repo ?? Deno.cwd(), { prepare: false });
}

export function callOf({ flags, reporter, prompter, signal }: Invocation): Required<CallOptions> {
  return { signal, onEvent: (event) => reporter.event(event), askUser: askThrough(prompter, flags.yes) };
}

/** The flags and settings that belong to the form, without those that only the command line knows. */
export function requestOf<F extends Form>({ flags, settings }: CommandLine, { options }: F): FilledIn<F> {
  return { ...Object.fromEntries(Object.entries(flags).filter(([name]) => name in options)), ...settings } as FilledIn<
    F
  >;
}
