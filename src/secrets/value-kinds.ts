// Whether a value is a secret, judged by its name and its looks.

/** `always`, or only where no visible file holds the value: it may be a name that the project's code uses too. */
export type Secrecy = "always" | "unless_visible";

export interface KnownValue {
  readonly text: string;
  readonly secrecy: Secrecy;
  /** What the user is told in its place. */
  readonly origin: string;
}

const KEY_NAME = /API_?KEY|(^|_)(TOKEN|PAT)$|(ACCESS|PRIVATE)_KEY|(CLIENT|API)_SECRET|^CRA_\w*KEY/i;
const SECRET_NAME = /SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|TOKEN(?!IZER)|(^|_)(KEY|PASS|AUTH)(_?\d+)?$|_PWD$/i;
/** Not `SORT_KEY` or `PASSWORD_HASHER`, whose values are names in the code. */
const ENDS_IN_SECRET = /(SECRET|PASS(WORD|WD|PHRASE)?|PWD|TOKEN|(API|SECRET|ACCESS|PRIVATE|CRA)[\W_]?KEY)[\W_]?\d*$/i;
/** Settings such as `development`, `8080`, `/srv/app` or `http://localhost:3000`, which ordinary output is full of. */
const SETTING = /^([a-z]{1,11}|\d{1,11}|\d+(\.\d+)+|\w+:\/\/[\w.:/-]*|[.~/][\w./-]*)$/;
const STAND_IN_WORD =
  /^(my|your|an?|the|here|goes|not?|none|needed|required|tests?|testing|dev|development|local|dummy|fake|mock|example|sample|placeholder|default|changeme|change|me|this|insecure|super|secret|password|passwd|pass|api|key|token|admin|root|user|postgres|mysql|redis|sk|x+|\d{0,4})$/i;
/** A driver that cannot connect tends to print it apart from the rest. */
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/@]+)@/;
const MIN_CHARS = 8;
/** For a password of letters and digits, which few words are. */
export const MIN_PASSWORD_CHARS: number = 6;

/** Whether a variable is kept from the commands that run in a workspace. */
export function isKeyVariable(name: string): boolean {
  return KEY_NAME.test(name);
}

/** In any spelling: `API_KEY`, `apiKey`, `--api-key`, `api.key`. */
export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/\W/g, "_");
  return KEY_NAME.test(words) || SECRET_NAME.test(words);
}

/** Whether it holds a run of letters and digits that a generator made, and that no one would choose as a name. */
export function looksRandom(value: string): boolean {
  if (/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i.test(value)) return true;
  return (value.match(/[A-Za-z\d]{12,}/g) ?? []).some((run) => {
    const parts = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)!;
    const numbers = parts.filter((part) => /\d/.test(part));
    const words = parts.filter((part) => /^(?=.*[aeiouy])(?!.*[^aeiouy]{5})[A-Z]?[a-z]{3,}$/.test(part));
    const isRichInDigits = numbers.length >= 3 || run.length >= 16 && numbers.join("").length >= 6 && parts.length > 1;
    return isRichInDigits || parts.length >= (numbers.length > 0 ? 4 : 6) && words.join("").length < run.length / 2;
  });
}

/** The secrets in one named value. `isInSecretFile` makes one of any value that is no plain setting. */
export function secretsOf(name: string, value: string, origin: string, isInSecretFile: boolean = false): KnownValue[] {
  const password = URL_PASSWORD.exec(value)?.[1];
  const parts = password ? secretsOf("PASSWORD", password, origin) : [];
  const secrecy = secrecyOf(name, value, isInSecretFile);
  return secrecy ? [{ text: value, secrecy, origin }, ...parts] : parts;
}

function secrecyOf(name: string, value: string, isInSecretFile: boolean): Secrecy | undefined {
  const isNamed = isSecretName(name);
  const isMixed = /\d/.test(value) && /[a-z]/i.test(value);
  if (value.length < (isNamed && isMixed ? MIN_PASSWORD_CHARS : MIN_CHARS)) return undefined;
  if (looksRandom(value) && (isNamed || isInSecretFile)) return "always";
  if (SETTING.test(value)) return isKeyVariable(name) ? "unless_visible" : undefined;
  if (!isNamed) return isInSecretFile ? "unless_visible" : undefined;
  const isStandIn = value.split(/[\W_]+|(?<=[a-z])(?=\d)/i).every((word) => STAND_IN_WORD.test(word));
  return !isStandIn && ENDS_IN_SECRET.test(name) ? "always" : "unless_visible";
}
