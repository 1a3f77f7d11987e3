import { join } from "node:path";
import { readTextSync } from "../core/decode.ts";
import { isSecretPath } from "../core/path-kinds.ts";
import { escapeRegExp } from "../core/text.ts";

const KEY_NAME = /API_?KEY|(^|_)(TOKEN|PAT)$|(ACCESS|PRIVATE)_KEY|(CLIENT|API)_SECRET|^CRA_\w*KEY/i;
/** Tests may need these, such as a local database's password, so they are only kept out of the output. */
const SECRET_NAME = /SECRET|PASSWORD|PASSWD|CREDENTIAL|TOKEN(?!IZER)|(^|_)KEY$/i;
const ASSIGNMENT = /^\s*(?:export\s+)?["']?([\w./:@-]+?)["']?\s*(?:=|:\s)\s*(?:"(.*)"|'(.*)'|(.*?)(?:\s+#.*)?),?\s*$/;
/** Settings such as `development`, `8080` or `http://localhost:3000`, which ordinary output is full of. */
const HARMLESS_VALUE = /^([a-z]+|[\d.]+|\w+:\/\/[\w.:/-]*|[./][\w./-]*)$/;
/** A driver that cannot connect tends to print it apart from the rest. */
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/@]+)@/;
const MIN_SECRET_CHARS = 8;
const MAX_FILE_BYTES = 100_000;
const MAX_SECRETS = 2_000;

export function isKeyVariable(name: string): boolean {
  return KEY_NAME.test(name);
}

/** Blanks the values of secret variables, and those in the secret files among `paths`, in a line of output. */
export function createRedactor(
  repo: string,
  paths: readonly string[],
  env: Readonly<Record<string, string>>,
): (line: string) => string {
  const fromEnv = Object.entries(env)
    .filter(([name, value]) => isKeyVariable(name) || (SECRET_NAME.test(name) && !HARMLESS_VALUE.test(value)))
    .flatMap(([, value]) => value.split("\n"));
  const fromFiles = paths.filter(isSecretPath).flatMap((path) => secretsIn(join(repo, path)));
  const inUrls = [...Object.values(env), ...fromFiles].flatMap((value) => URL_PASSWORD.exec(value)?.[1] ?? [])
    .filter((password) => !HARMLESS_VALUE.test(password));
  const secrets = [...new Set([...fromEnv, ...fromFiles, ...inUrls])].filter((value) =>
    value.length >= MIN_SECRET_CHARS
  );
  if (secrets.length === 0) return (line) => line;
  const longestFirst = secrets.slice(0, MAX_SECRETS).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(escapeRegExp).join("|"), "g");
  return (line) => line.replace(pattern, "[redacted]");
}

function secretsIn(file: string): string[] {
  let text: string;
  try {
    const info = Deno.lstatSync(file);
    if (!info.isFile || info.size > MAX_FILE_BYTES) return [];
    // Also as plain UTF-8, which is how a test's output is read, and which still finds keys in a damaged file.
    text = `${readTextSync(file)}\n${Deno.readTextFileSync(file)}`;
  } catch {
    return [];
  }
  return text.split(/\r?\n/).filter((line) => !/^\s*(#|-----|\[)/.test(line)).flatMap((line) => {
    const [, name, ...values] = ASSIGNMENT.exec(line) ?? [];
    const value = values.find(Boolean);
    // A key's last line ends in padding, which looks like an assignment.
    if (!value || value === "=") {
      return /^\S{12,}$/.test(line.trim()) && !/^[A-Z_]+=$|:$/.test(line) ? [line.trim()] : [];
    }
    return isKeyVariable(name) || SECRET_NAME.test(name) || !HARMLESS_VALUE.test(value) ? [value] : [];
  });
}
