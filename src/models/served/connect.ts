import type { Backend, OpenOptions } from "../backend.ts";
import { listAt, textAt, valueAt } from "../json.ts";
import { parseAddress } from "./address.ts";
import { Server } from "./server.ts";

/** Tells servers apart by the shape of their answers, since some answer 200 on every path. */
export async function connect(baseUrl: string, options: OpenOptions): Promise<Backend> {
  const server = new Server(parseAddress(baseUrl), options);
  const { provider } = options.settings;
  if (provider === "ollama" || (!provider && !server.speaksAnthropic && await isOllama(server))) {
    return await (await import("./ollama.ts")).openOllama(server, options);
  }
  const query = server.speaksAnthropic ? "?limit=1000" : "";
  const { json, status, failure } = await server.ask(`${server.api}/models${query}`);
  if (status === 401) throw failure;
  const listed = listAt(json, "data") ?? [];
  const entry = listed.find((model) => textAt(model, "id") === options.settings.name);
  server.speaksAnthropic ||= !provider && textAt(listed, 0, "type") === "model";
  return server.speaksAnthropic
    ? (await import("./anthropic.ts")).openAnthropic(server, options, entry)
    : await (await import("./openai.ts")).openOpenAi(server, options, entry);
}

async function isOllama(server: Server): Promise<boolean> {
  const { json } = await server.ask(`${server.root}/api/tags`);
  // llama-server answers here too, with an OpenAI-style list beside Ollama's.
  return listAt(json, "models") !== undefined && !valueAt(json, "data");
}
