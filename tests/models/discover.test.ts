import assert from "node:assert/strict";
import { discoverServers, probeServer, serverAddresses } from "../../src/models/discover.ts";
import { modelServer } from "../support/model-server.ts";

for (
  const [protocol, software, window] of [
    ["ollama", "Ollama", 4096],
    ["llama-server", "llama-server", 4096],
    ["lm-studio", "LM Studio", 4096],
    ["vllm", "vLLM", 4096],
    ["openai", "OpenAI-compatible", undefined],
  ]
) {
  Deno.test(`${software} is told by its answers, with its chat models and their window`, async () => {
    await using server = modelServer([], { protocol, contextWindow: 4096, models: ["coder", "nomic-embed-text"] });
    assert.deepEqual(await probeServer(`${server.url}/v1`), {
      software,
      baseUrl: server.url,
      models: [{ name: "coder", window, bytes: undefined }],
    });
    assert.deepEqual(server.calls.filter(({ path, body }) => body && path !== "/api/show"), []);
  });
}

Deno.test("what is no model server is passed over, and a server is listed once", async () => {
  await using server = modelServer();
  await using locked = modelServer([], { apiKey: "secret" });
  await using website = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("<html>"));
  const addresses = ["ftp://", `127.0.0.1:${website.addr.port}`, locked.url, server.url, `${server.url}/v1`];
  assert.deepEqual((await discoverServers(addresses)).map(({ baseUrl }) => baseUrl), [server.url]);
});

Deno.test("the environment replaces the usual addresses", () => {
  const under = (variables) => serverAddresses((name) => variables[name]);
  assert.deepEqual(under({ CRA_MODEL_SERVERS: "a:1, b:2", OLLAMA_HOST: "c" }), ["a:1", "b:2"]);
  assert.deepEqual(under({ CRA_MODEL_SERVERS: "none" }), []);
  assert.deepEqual(under({ OLLAMA_HOST: "box" }), ["box", "127.0.0.1:1234", "127.0.0.1:8080", "127.0.0.1:8000"]);
});
