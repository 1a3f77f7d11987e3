// Which of the environment's keys a server may see. A key that is set for one service never goes to another.
import { UsageError } from "../../core/errors.ts";
import type { Environment, ProviderName } from "../types.ts";
import { isLoopback } from "./address.ts";

export interface Key {
  readonly variable: string;
  readonly value: string;
}

/** Goes to whichever server --base-url names. */
const ANY_SERVER_KEY: string = "CRA_API_KEY";

const SERVICES: readonly { variable: string; origin: string; addressVariable?: string }[] = [
  { variable: "ANTHROPIC_API_KEY", origin: "https://api.anthropic.com", addressVariable: "ANTHROPIC_BASE_URL" },
  { variable: "ANTHROPIC_AUTH_TOKEN", origin: "https://api.anthropic.com", addressVariable: "ANTHROPIC_BASE_URL" },
  { variable: "OPENAI_API_KEY", origin: "https://api.openai.com", addressVariable: "OPENAI_BASE_URL" },
  { variable: "OPENROUTER_API_KEY", origin: "https://openrouter.ai" },
  { variable: "OLLAMA_API_KEY", origin: "https://ollama.com" },
];

/** Servers that people run themselves have no fixed address, but name their software when they ask for a key. */
const SELF_HOSTED: readonly { variable: string; software: RegExp }[] = [
  { variable: "LLAMA_API_KEY", software: /llama\.cpp/i },
  { variable: "VLLM_API_KEY", software: /uvicorn/i },
  { variable: "LM_API_TOKEN", software: /express/i },
];

/** The variables that hold a key for this address, best first. */
export function keyVariables(url: URL, provider: ProviderName | undefined, env: Environment): string[] {
  const owners = SERVICES.filter(({ variable, origin, addressVariable }) => {
    // `--provider anthropic` on this machine is a local gateway to that service; "openai" names only a protocol.
    if (provider === "anthropic" && isLoopback(url) && variable.startsWith("ANTHROPIC_")) return true;
    return url.origin === (URL.parse((addressVariable && env(addressVariable)) ?? origin)?.origin);
  });
  return [...owners.map(({ variable }) => variable), ANY_SERVER_KEY];
}

/** The variables for a server that has answered 401 with these headers. */
export function selfHostedKeyVariables(headers: Headers): string[] {
  const named = `${headers.get("server")} ${headers.get("x-powered-by")}`;
  return SELF_HOSTED.filter(({ software }) => software.test(named)).map(({ variable }) => variable);
}

export function firstKey(variables: readonly string[], env: Environment): Key | undefined {
  const variable = variables.find(env);
  if (!variable) return undefined;
  const value = env(variable)!;
  if (/[^ -~]/.test(value)) {
    throw new UsageError(`${variable} holds a character that no key has.`, { hint: "Copy the key again." });
  }
  return { variable, value };
}
