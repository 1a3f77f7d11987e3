import { clearTimeout, setTimeout } from "node:timers";
import { messageOf } from "../core/errors.ts";

const CERTIFICATE_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

let systemClient: Deno.HttpClient | undefined;

/** `fetch` that trusts the system's certificates as well as Deno's own, as it must behind a company's proxy. */
export function systemFetch(url: string | URL, init: RequestInit): Promise<Response> {
  if (new URL(url).protocol !== "https:") return fetch(url, init);
  systemClient ??= Deno.createHttpClient({ caCerts: systemCertificates() });
  return fetch(url, { ...init, client: systemClient });
}

function systemCertificates(): string[] {
  const named = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"].flatMap((name) => Deno.env.get(name) ?? []);
  return [...new Set([...named, ...CERTIFICATE_BUNDLES])].flatMap((path) => {
    try {
      return Deno.readTextFileSync(path);
    } catch {
      return [];
    }
  });
}

/** The telling end of a failed fetch's chain of causes, such as "Connection refused". */
export function networkProblem(error: unknown): string {
  if (error instanceof Error && error.cause) return networkProblem(error.cause);
  return messageOf(error).split(": ").at(-1)!.replace(/ \(os error \d+\)/, "");
}

/** Aborts its signal when `touch` has not been called for `ms`. */
export class IdleTimer {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #timer: NodeJS.Timeout;

  constructor(ms: number) {
    // A longer delay overflows, and the timer would fire at once.
    this.#timer = setTimeout(() => this.#controller.abort(), Math.min(ms, 2 ** 31 - 1));
  }

  touch(): void {
    this.#timer.refresh();
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
  }
}
