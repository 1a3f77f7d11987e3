// The baseline that any harness must beat: the code, the failure, "answer with the corrected code", and again.
import { join } from "node:path";
import { GenerationError, UsageError } from "../../src/core/errors.ts";
import { fenced, paragraphs } from "../../src/core/prompt-text.ts";
import { editsFromDefinitions } from "../../src/edits/from-definitions.ts";
import { extractFacts } from "../../src/languages/extract.ts";
import { languageOf } from "../../src/languages/registry.ts";
import { type Definition, isFunction } from "../../src/languages/types.ts";
import { type Account, fitsReply, type Job } from "./agents.ts";
import { fileOf, testFailure } from "./tasks.ts";

/** At 0 a try that changed nothing would be repeated word for word. */
const RETRY_TEMPERATURE = 0.7;
const STREAMED = { stream: true, stream_options: { include_usage: true } } as const;

/** Where the file is too long for a reply, it is shown the faulty function, which it need not find. */
export async function bareLoop(job: Job): Promise<Account> {
  const { task, checkout, attempts } = job;
  const path = fileOf(task);
  const scope = { root: checkout, paths: [path], shownPaths: [path], submodules: [], allowTestEdits: false };
  let [log, name] = ["", task.definition];
  for (let tries = 0; tries < attempts; tries++) {
    const failure = await testFailure(task, checkout);
    if (failure === undefined) break;
    const text = await Deno.readTextFile(join(checkout, path));
    const { qualifiedName, startLine, endLine } = await faultyFunction(job, text, name);
    name = qualifiedName;
    const shown = fitsReply(text, job) ? text : text.split("\n").slice(startLine - 1, endLine).join("\n");
    const prompt = paragraphs(
      task.report,
      `${path}\n${fenced(shown, languageOf(path))}`,
      `The tests fail:\n${failure}`,
      "Answer with the corrected code, in one code block, and nothing else.",
    );
    // It borrows `cra`'s reading of a reply, so that it loses nothing by indentation, imports or a part left out.
    const code = await ask(job, prompt, tries);
    const outcome = await editsFromDefinitions([{ path, qualifiedName, startLine, code }], scope);
    log += `Try ${tries + 1}: ${outcome.kind} ${"feedback" in outcome ? outcome.feedback : ""}\n`;
    if (outcome.kind === "changes") await Deno.writeFile(join(checkout, path), outcome.changes[0].after!);
  }
  return { log };
}

async function faultyFunction({ task }: Job, text: string, name: string | undefined): Promise<Definition> {
  const { definitions } = await extractFacts(languageOf(fileOf(task)), text);
  const line = task.bug?.line ?? 0;
  const found = definitions.filter(isFunction).find(({ qualifiedName, startLine, endLine }) =>
    name ? qualifiedName === name : startLine <= line && line <= endLine
  );
  if (!found) throw new UsageError(`The task ${task.id} names no function of ${fileOf(task)} as its "definition".`);
  return found;
}

async function ask({ meter, model }: Job, content: string, tries: number): Promise<string> {
  const sampling = { temperature: tries === 0 ? 0 : RETRY_TEMPERATURE, seed: tries + 1 };
  const response = await fetch(`${meter.baseUrl.replace(/\/v1$/, "")}/v1/chat/completions`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      authorization: `Bearer ${Deno.env.get("OPENAI_API_KEY") ?? "none"}`,
    },
    body: JSON.stringify({ model, messages: [{ role: "user", content }], ...sampling, ...STREAMED }),
  });
  if (!response.ok) throw new GenerationError(`The server answered ${response.status}: ${await response.text()}`);
  // The meter reads the stream as it passes.
  await response.text();
  return meter.calls.at(-1)!.reply;
}
