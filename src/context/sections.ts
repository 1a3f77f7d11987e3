// What every prompt of a task says of it, each part under its heading.
import { paragraphs, section } from "../core/prompt-text.ts";
import type { RetrievalResult } from "../retrieval/types.ts";
import type { TaskContext } from "./task-context.ts";

export function stalenessSection({ stalenessNotes }: RetrievalResult): string {
  return section("Possibly out of date:", stalenessNotes.join("\n"));
}

export function taskSection({ preamble, request, answers }: TaskContext, heading: string = "Task:"): string {
  return paragraphs(preamble, section(heading, request.task), section("The user adds:", bullets(answers)));
}

export function gapsSection(gaps: readonly string[]): string {
  return section("Open gaps. These were looked for and are not shown, so assume nothing about them:", bullets(gaps));
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}
