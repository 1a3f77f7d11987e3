// Reads the secrets out of the places where users put them.
import { decodeKnownText, decodeText } from "../core/decode.ts";
import { isSecretName, type KnownValue, looksRandom, secretsOf } from "./value-kinds.ts";

const SETTING_LINE =
  /^\s*(?:export\s+|set\s+|\$env:|-\s+)?["']?([\w./:@-]+?)["']?\s*(?:=|:\s)\s*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|["']?(.*?))\s*[,;]?(?:\s+#.*)?\s*$/;
/** A name and its value amid other text: `A=b`, `"a": "b"`, `<a>b`. */
const PAIR =
  /(?<![\w.-])([\w.-]+)["'`]?(?:[ \t]*[=:][ \t]*|>)(?:"([^"\n]*)"|'([^'\n]*)'|`?([^\s"'`<>,;&|()[\]{}]+)([([]?))/g;
/** A word that only a space parts from its value: `--token abc`, and `password abc` in a netrc file. */
const WORD_PAIR = /(?<!\S)(?=(--[\w-]+|password)[ \t]+(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'-][^\s"']*)))/g;
const LONG_WORD = /[\w+/-]{12,}={0,2}/g;
const ABOUT_SECRETS = /key|token|secret|passw|credential|bearer|auth(?!or\b)|(^|[^a-z])([spr]k|live)[_-]/i;
const LONG_AND_MIXED = /^(?=([^a-z]*[a-z]){6})(?=([^A-Z]*[A-Z]){6})[\w-]{32,}$/;
/** How far before a random word a task may say that it is a key. */
const REACH = 80;
const MAX_LINE_CHARS = 10_000;

export function secretsInEnvironment(env: Readonly<Record<string, string>>): KnownValue[] {
  return Object.entries(env).flatMap(([name, value]) =>
    value.split(/\r?\n/).filter((line) => !line.startsWith("-----"))
      .flatMap((line) => secretsOf(name, line.trim(), `the value of ${name}`))
  );
}

export function secretsInCommand(command: string): KnownValue[] {
  const assignments = command.matchAll(/(?<![\w.-])(?=([\w.-]+)=(?:"([^"]*)"|'([^']*)'|([^\s"';&|)]+)))/g);
  const given = [...assignments, ...command.matchAll(WORD_PAIR)].flatMap(([, name, ...values]) => {
    const value = values.find(Boolean) ?? "";
    // The shell puts something else in its place.
    if (/^(\$[\w({]|`)/.test(value) && values[1] === undefined) return [];
    return secretsOf(/^[A-Z_]+$/.test(name) && isBareKey(value) ? "KEY" : name, value, `the value of ${name}`);
  });
  return [
    ...given,
    ...announcedKeys(command, "a key in a command"),
    ...urlPasswords(command, "a password in a command"),
  ];
}

/** What a user wrote, which is prose and code: `token = get_token()` and `password = "secret"` are no secrets. */
export function secretsInTask(task: string): KnownValue[] {
  const origin = "a key in the task";
  const assigned = [...task.matchAll(PAIR), ...task.matchAll(WORD_PAIR)].flatMap(
    ([, name, double, single, bare, call]) => {
      const value = double ?? single ?? bare.replace(/[.:?]+$/, "");
      const isReference = call || /^[$%]|\s/.test(value) ||
        (bare && /^[a-z_]+(\.\w+)+$|^[A-Z_]+$/i.test(value) && /[._]/.test(value));
      const isCode = /^keys?$/i.test(name) || (!/\d/.test(value) && /[a-z]/.test(name) && !/\w-\w/.test(value));
      if (!isSecretName(name) || (!looksRandom(value) && (isReference || isCode))) return [];
      return secretsOf(name, value, origin).map((known) => asPasted(known, name));
    },
  );
  const told = [...task.matchAll(/\b(?:key|token|secret|password) (?:is|was) ["'`]?([^\s"'`]*[^\s"'`.,;:)])/gi)]
    .filter(([, value]) => /\d/.test(value) && !/[([]/.test(value))
    .flatMap(([, value]) => secretsOf("password", value, origin).map((known) => asPasted(known, "password")));
  return [...assigned, ...told, ...announcedKeys(task, origin), ...urlPasswords(task, origin)];
}

/** An issue quotes the project's tests, and the model has to see their made-up passwords. */
function asPasted(known: KnownValue, name: string): KnownValue {
  return looksRandom(known.text) || !/[a-z]/.test(name) ? known : { ...known, secrecy: "unless_visible" };
}

/** A secret file's text, however it was saved. */
export function secretFileText(path: string, bytes: Uint8Array): string {
  const decoded = (/env[^/]*$/i.test(path) ? decodeKnownText(bytes) : decodeText(bytes))?.text ?? "";
  // This is how a command's output is read, and it still finds the keys in a damaged file.
  const printed = new TextDecoder().decode(bytes).replace(/[\0\ufffd]/g, "");
  return decoded === printed ? decoded : `${decoded}\n${printed}`;
}

export function secretsInFile(path: string, text: string): KnownValue[] {
  const origin = `values from ${path}`;
  const lines = text.split(/\r\n|\r|\n/).filter((line) => line.length <= MAX_LINE_CHARS && !line.startsWith("-----"));
  if (/^-----BEGIN /m.test(text) && !/env[^/]*$/i.test(path)) {
    // A certificate beside the key is public, and tests may quote it.
    return lines.filter((line) => /^\S{12,}$/.test(line)).map((text) => ({ text, secrecy: "unless_visible", origin }));
  }
  return lines.flatMap((line) => {
    const pairs = [SETTING_LINE.exec(line) ?? [], ...line.matchAll(PAIR), ...line.matchAll(WORD_PAIR)];
    const named = pairs.flatMap(([, name = "", double, single, bare], at) => {
      const value = double ?? single ?? bare ?? "";
      return secretsOf(name, value, origin, at === 0);
    });
    const isAlone = /^\s*[^\s#[]{12,}\s*$/.test(line) && !/^\w+=\S*$|:$/.test(line.trim());
    const words = [
      ...line.match(LONG_WORD)?.filter(isBareKey) ?? [],
      ...isAlone ? [line.trim().replace(/["']$/, "")] : [],
    ];
    return [...named, ...words.flatMap((word) => secretsOf("", word, origin, true))];
  });
}

/** Random words that their line calls keys, or that are too long and mixed to be anything else. */
function announcedKeys(text: string, origin: string): KnownValue[] {
  const isKey = ({ 0: word, index }: RegExpExecArray): boolean => {
    // One that starts its line belongs to the line before.
    const lead = text.slice(Math.max(0, index - REACH), index).replace(/\W+$/, "").split("\n").at(-1);
    return isBareKey(word) && (ABOUT_SECRETS.test(`${lead} ${word}`) || LONG_AND_MIXED.test(word));
  };
  return [...text.matchAll(LONG_WORD)].filter(isKey).map(([text]) => ({ text, secrecy: "always", origin }));
}

/** Not an address in memory, nor a path with a random part, such as that of a temporary folder or a commit's page. */
function isBareKey(word: string): boolean {
  return looksRandom(word) && !/^0x[\da-f]{1,16}$|(^|\/)[a-z_-]{3,}\//.test(word);
}

function urlPasswords(text: string, origin: string): KnownValue[] {
  return (text.match(/:\/\/[^\s:/@]*:[^\s/@]+@/g) ?? []).flatMap((url) => secretsOf("", url, origin));
}
