import assert from "node:assert/strict";
import { inspect } from "node:util";
import { retryAfter } from "../../src/models/retry.ts";
import { keyVariables } from "../../src/models/served/keys.ts";
import { modelServer } from "../support/model-server.ts";
import { open } from "./support.ts";

const soon = { "retry-after-ms": "1" };

Deno.test("passing failures are retried, each with a warning", async () => {
  await using server = modelServer([...[408, 409, 429, 529].map((status) => ({ status, headers: soon })), "fine"]);
  const { ask, run, eventsOf } = await open(server);
  assert.equal((await ask()).text, "fine");
  assert.deepEqual(run.warnings().map((warning) => warning.match(/answered (\d+)/)[1]), ["408", "409", "429", "529"]);
  assert.equal(eventsOf("model.completed").length, 1);
});

Deno.test("retries come to an end", async () => {
  await using server = modelServer(() => ({ status: 500, error: "broken", headers: soon }));
  await assert.rejects((await open(server)).ask(), { kind: "generation", message: /500: broken/ });
  assert.equal(server.requests.length, 5);
});

Deno.test("overflow, billing and the server's own advice stop retries", async () => {
  for (
    const [reply, expected] of [
      [{ status: 500, error: "the input length exceeds the context length" }, { kind: "prompt_too_large" }],
      [{ status: 400, error: { error: { code: "context_length_exceeded" } } }, { kind: "prompt_too_large" }],
      [{ status: 429, error: { error: { type: "insufficient_quota" } } }, { hint: /credit/ }],
      [{ status: 503, headers: { "x-should-retry": "false" } }, { message: /503/ }],
      [{ status: 429, headers: { "retry-after": "3600" } }, { hint: /3600 s/ }],
      [{ text: "half", streamError: "model crashed" }, { message: /model crashed/ }],
    ]
  ) {
    await using server = modelServer([reply, "never"]);
    await assert.rejects((await open(server)).ask(), expected);
    assert.equal(server.requests.length, 1);
  }
});

Deno.test("an overload in mid-stream starts the reply over", async () => {
  await using server = modelServer([{ text: "half", streamError: "Overloaded" }, "whole"], { protocol: "anthropic" });
  assert.equal((await (await open(server)).ask()).text, "whole");
});

Deno.test("Retry-After is read as seconds or as a date", () => {
  const wait = (value) => retryAfter(new Headers({ "retry-after": value }));
  assert.deepEqual([wait("2"), wait("Thu, 01 Jan 2015 00:00:00 GMT"), wait("soon")], [2000, 0, undefined]);
  assert.ok(wait(new Date(Date.now() + 3_600_000).toUTCString()) > 3_000_000);
});

Deno.test("an answer that is not a stream is read, or shown for what it is", async () => {
  const answers = [
    JSON.stringify({ choices: [{ message: { content: "whole" }, finish_reason: "stop" }] }, null, 2),
    JSON.stringify({ error: "no model loaded" }),
    "<html>Welcome</html>",
  ];
  const routes = { "/v1/chat/completions": () => new Response(answers.shift()) };
  await using server = modelServer([], { protocol: "openai", routes });
  const { ask } = await open(server);
  const reply = await ask();
  assert.deepEqual([reply.text, reply.finish], ["whole", "complete"]);
  await assert.rejects(ask(), { message: /no model loaded/ });
  await assert.rejects(ask(), { message: /not a model's reply: <html>/ });
});

Deno.test("a server that has gone is named", async () => {
  const server = modelServer();
  await server[Symbol.asyncDispose]();
  await assert.rejects(open(server), { kind: "generation", message: new RegExp(`Could not reach .* ${server.url}`) });
});

Deno.test("a service's key goes only to that service", async () => {
  const env = { OPENAI_API_KEY: "for-openai", ANTHROPIC_API_KEY: "for-anthropic", LLAMA_API_KEY: "for-llama" };
  await using server = modelServer(["a"], { protocol: "openai" });
  await (await open(server, { env, provider: "openai" })).ask();
  assert.doesNotMatch(JSON.stringify(server.calls.map(({ headers }) => [...headers])), /for-/);
  const variables = (url, provider) => keyVariables(new URL(url), provider, () => undefined);
  assert.deepEqual(variables("https://api.openai.com/v1"), ["OPENAI_API_KEY", "CRA_API_KEY"]);
  assert.deepEqual(variables("http://api.openai.com/v1"), ["CRA_API_KEY"]);
  assert.deepEqual(variables("https://gateway.example", "anthropic"), ["CRA_API_KEY"]);
});

Deno.test("a key reaches the address that the environment pairs it with", async () => {
  for (
    const [protocol, prefix, header] of [["openai", "OPENAI", "authorization"], ["anthropic", "ANTHROPIC", "x-api-key"]]
  ) {
    await using server = modelServer(["a"], { protocol, apiKey: "right" });
    await (await open(server, { env: { [`${prefix}_API_KEY`]: "right", [`${prefix}_BASE_URL`]: server.url } })).ask();
    assert.match(server.requests[0].headers.get(header), /right/);
  }
});

Deno.test("a self-hosted server gets its own key once it asks", async () => {
  const routes = {
    "/api/tags": () => Response.json({}, { status: 401, headers: { server: "llama.cpp" } }),
  };
  await using server = modelServer(["a"], { apiKey: "right", routes });
  const { ask } = await open(server, { env: { VLLM_API_KEY: "other", LLAMA_API_KEY: "right" } });
  assert.equal((await ask()).text, "a");
});

Deno.test("a key that the server repeats reaches no error or event", async () => {
  await using strict = modelServer([], { apiKey: "right" });
  const env = { CRA_API_KEY: "canary" };
  const error = await open(strict, { env }).catch((error) => error);
  assert.match(error.hint, /CRA_API_KEY/);
  await using chatty = modelServer([{ status: 500, error: "bad canary", headers: soon }, "a"]);
  const { ask, run } = await open(chatty, { env });
  await ask();
  assert.equal(run.warnings().length, 1);
  assert.doesNotMatch(inspect([error, run.events], { depth: 9 }), /canary/);
});

Deno.test("a redirect is not followed", async () => {
  await using other = modelServer(["a"]);
  const routes = { "/v1/chat/completions": () => Response.redirect(`${other.url}/v1/chat/completions`, 307) };
  await using server = modelServer([], { routes });
  await assert.rejects((await open(server)).ask(), { hint: /Redirects/ });
  assert.equal(other.calls.length, 0);
});
