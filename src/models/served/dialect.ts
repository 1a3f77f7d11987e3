// What one kind of OpenAI-compatible server adds to the shared protocol.
import type { Backend, BackendRequest } from "../backend.ts";
import type { ModelCall } from "../types.ts";

export interface Dialect extends Pick<Backend, "capabilities" | "profile" | "concurrency" | "count" | "holdsCalls"> {
  /** Request fields beyond the shared ones. */
  fields(request: BackendRequest, call?: ModelCall): object;
  /** More of them, which are left out if the server refuses them. */
  wishes?(request: BackendRequest): object;
  /** The server is not known to take them, so any refusal may be for their sake. */
  readonly guessesWishes?: boolean;
  readonly recite?: Backend["stream"];
  /** Takes the requests that hold a `thought`. */
  readonly resume?: Backend["stream"];
  readonly quotesChoices?: boolean;
  readonly echoesPrefill?: boolean;
}

/** A server's own defaults fill in whatever is left out, and their penalties work against copying code faithfully. */
export const NO_PENALTIES = { presence_penalty: 0, frequency_penalty: 0 } as const;
/** For the servers that are built on llama.cpp. */
export const NO_LLAMA_PENALTIES = { ...NO_PENALTIES, repeat_penalty: 1 } as const;

export function responseFormat(schema: BackendRequest["schema"]): object {
  return schema ? { response_format: { type: "json_schema", json_schema: { name: "reply", schema } } } : {};
}
