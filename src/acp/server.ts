// The methods of the Agent Client Protocol, version 1.
import { agent, type AgentApp, type ClientCapabilities, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { setTimeout as nextTurn } from "node:timers/promises";
import manifest from "../../deno.json" with { type: "json" };
import { CraError, throwIfInterrupted } from "../core/errors.ts";
import { abandonOnAbort } from "../present/interruption.ts";
import type { Opening } from "../present/screen.ts";
import type { Peer } from "./editor.ts";
import { invalid, protocolError } from "./errors.ts";
import type { Flags } from "./flags.ts";
import { MODE_OPTION } from "./modes.ts";
import { Sessions } from "./sessions.ts";
import { openWire } from "./wire.ts";

/** Serves until the input ends. Prompts under way are then cancelled, and every request is answered. */
export async function serve(opening: Opening, flags: Flags, signal: AbortSignal): Promise<void> {
  const { out, err } = opening.stdio;
  // Standard output is the protocol's alone, whatever a library has to say.
  console.log = console.info = console.debug = console.error;
  const sessions = new Sessions(opening, flags);
  const pending = new Set<Promise<unknown>>();
  const answer = <Result>(work: () => Result | Promise<Result>): Promise<Result> => {
    const result = (async () => await work())().catch((error) => {
      if (!(error instanceof CraError) && Deno.env.get("CRA_DEBUG")) err.print([String(error?.stack ?? error)]);
      throw protocolError(error);
    }).finally(() => pending.delete(result));
    pending.add(result);
    return result;
  };
  const finish = async (): Promise<void> => {
    sessions.cancelAll();
    await Promise.allSettled(pending);
    await sessions.closeAll();
    // The SDK takes a few promise turns to send an answer.
    await nextTurn();
  };
  const connection = methodsOf(sessions, answer).connect(openWire(Deno.stdin.readable, out, finish));
  await abandonOnAbort(connection.closed, signal).catch(() => {});
  await finish();
  throwIfInterrupted(signal);
}

function methodsOf(
  sessions: Sessions,
  answer: <Result>(work: () => Result | Promise<Result>) => Promise<Result>,
): AgentApp {
  let capabilities: ClientCapabilities = {};
  const peer = ({ client }: Pick<Peer, "client">): Peer => ({ client, capabilities });
  return agent({ name: "cra" })
    .onRequest("initialize", ({ params }) => {
      capabilities = params.clientCapabilities ?? {};
      return {
        protocolVersion: PROTOCOL_VERSION,
        agentInfo: { name: "cra", title: "cra", version: manifest.version },
        agentCapabilities: {
          loadSession: true,
          promptCapabilities: { image: false, audio: false, embeddedContext: true },
          mcpCapabilities: { http: false, sse: false },
          sessionCapabilities: { list: {}, resume: {}, close: {} },
        },
        authMethods: [],
      };
    })
    .onRequest("authenticate", () => {
      throw invalid("cra has no login. A model server's key comes from the environment.");
    })
    .onRequest("session/new", (request) =>
      answer(async () => {
        const session = await sessions.create(request.params, peer(request));
        return { sessionId: session.id, ...session.introduce() };
      }))
    .onRequest("session/load", (request) =>
      answer(async () => {
        const session = await sessions.reopen(request.params, peer(request));
        await session.replay();
        return session.introduce();
      }))
    .onRequest(
      "session/resume",
      (request) => answer(async () => (await sessions.reopen(request.params, peer(request))).introduce()),
    )
    .onRequest("session/list", ({ params }) => answer(() => sessions.list(params)))
    .onRequest("session/close", ({ params }) => answer(() => sessions.close(params.sessionId).then(() => ({}))))
    .onRequest("session/set_mode", ({ params }) => {
      sessions.get(params.sessionId).setMode(params.modeId);
      return {};
    })
    .onRequest("session/set_config_option", ({ params: { sessionId, configId, value } }) => {
      const session = sessions.get(sessionId);
      if (configId !== MODE_OPTION) throw invalid(`The only option is "${MODE_OPTION}".`);
      return { configOptions: session.setMode(String(value)) };
    })
    .onRequest(
      "session/prompt",
      ({ params: { sessionId, prompt }, signal }) =>
        answer(async () => ({ stopReason: await sessions.get(sessionId).prompt(prompt, signal) })),
    )
    .onNotification("session/cancel", ({ params }) => sessions.cancel(params.sessionId));
}
