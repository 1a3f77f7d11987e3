import { UsageError } from "../../core/errors.ts";

const OLLAMA_PORT = "11434";

export interface Address {
  readonly url: URL;
  /** Where a server's own routes are, such as `/props` and `/api/chat`. Holds no user name or password. */
  readonly root: string;
  /** Where its versioned routes are, usually `root` and `/v1`. */
  readonly api: string;
}

/** Takes a base URL as people write it: with or without `/v1` or a route, or in any form of `OLLAMA_HOST`. */
export function parseAddress(text: string): Address {
  const given = text.trim();
  const hasScheme = given.includes("://");
  const url = URL.parse(hasScheme ? given : `http://${given.startsWith(":") ? "127.0.0.1" : ""}${given}`);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError("--base-url is not an HTTP address.", { hint: "Write it like http://localhost:11434." });
  }
  if (!hasScheme && !/:\d+(\/|$)/.test(given)) url.port = OLLAMA_PORT;
  if (url.hostname === "0.0.0.0") url.hostname = "127.0.0.1";
  if (url.hostname === "[::]") url.hostname = "[::1]";
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|messages|api\/chat)$/, "");
  return {
    url,
    root: url.origin + path.replace(/(\/api)?(\/v1)?$/, ""),
    api: url.origin + (/\/v\d/.test(path) ? path : `${path}/v1`),
  };
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127(\.\d+){3}$/.test(hostname);
}
