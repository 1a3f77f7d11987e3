// Finds keys that nobody has named, by their shape. The only module that knows secretlint.
import { type KnownValue, looksRandom, secretsOf } from "./value-kinds.ts";

export type ShapeFinder = (text: string) => KnownValue[];

/** The part of secretlint's interface for rules that its scanners use. Its own runner is asynchronous. */
interface Rule {
  readonly meta: { readonly id: string; readonly type: string };
  create(context: unknown, options: unknown): { file?(source: { content: string; ext: string }): unknown };
}

interface Report {
  readonly message: Readonly<Record<string, string>>;
  readonly range: readonly [number, number];
}

/** The rule set lacks these, or knows only one length of them. */
const OTHER_SHAPES: Readonly<Record<string, RegExp>> = {
  "an API key": /(?<![A-Za-z\d])(?:sk|xai|pplx|nvapi)-[\w-]{20,}/g,
  "a Google key": /(?<![A-Za-z\d])AIza[\w-]{35}/g,
  "a signed token": /(?<![A-Za-z\d])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}/g,
  "a bearer token": /(?<=\bBearer )[\w.+/~-]{20,}=*/g,
  "an AWS key": /(?<=secret_?access_?key["']?\s{0,3}[:=]\s{0,3}["']?)[A-Za-z\d+/]{40}(?![\w+/])/gi,
};
/** The rule set's own needs the key as its file has it, with no numbers or signs before its lines and no cut. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----([^]{0,10000}?)(?=-----END |$|(?<=[^]{10000}))/g;
const BLANK = /x{12}$/i;
/** No key is shorter, so most lines of output need no rule. */
const MAY_HOLD_KEY = /[\w+/.-]{20}|:\/\/|PRIVATE KEY/;

export async function loadShapes(): Promise<ShapeFinder> {
  const { rules } = await import("@secretlint/secretlint-rule-preset-recommend");
  let reports: (Report & { readonly rule: string })[] = [];
  const scanners = (rules as unknown as Rule[])
    .filter(({ meta }) => meta.type === "scanner" && !meta.id.endsWith("privatekey"))
    .map((rule) =>
      rule.create({
        createTranslator: () => (_id: string, values: unknown) => values,
        report: (report: Report) => reports.push({ ...report, rule: rule.meta.id.replace(/.*-rule-/, "") }),
      }, { enableIDScanRule: true })
    );
  return (text) => {
    const content = text.split("\n").filter((line) => MAY_HOLD_KEY.test(line)).join("\n");
    if (content === "") return [];
    reports = [];
    for (const scanner of scanners) scanner.file?.({ content, ext: ".txt" });
    const others = Object.entries(OTHER_SHAPES).flatMap(([kind, shape]) =>
      content.match(shape)?.filter(isGenerated).map((key) => shaped(key, kind)) ?? []
    );
    return [...reports.flatMap((report) => keysIn(content, report)), ...others, ...privateKeyLines(text)];
  };
}

/** Not words with hyphens, such as `sk-learn-compatible-estimator`, nor a blank such as `sk-xxxxxxxxxxxxxxxxxxxx`. */
function isGenerated(key: string): boolean {
  return looksRandom(key) || /[A-Za-z\d]{20}/.test(key) && !BLANK.test(key);
}

function keysIn(content: string, { rule, message, range }: Report & { readonly rule: string }): KnownValue[] {
  const found = content.slice(...range);
  // Of a URL only the password goes, and not even that where the project's own code spells out a simple one.
  if (/:\/\/[^\s/@]*:[^\s/@]+@/.test(found)) {
    return secretsOf("", found, "a password in a URL")
      .map((known) => looksRandom(known.text) ? known : { ...known, secrecy: "unless_visible" });
  }
  // One rule's range starts at the key's name, so the value that it reports comes first.
  const key = message?.KEY ?? found;
  const isAccountNumber = /account/i.test(key) && rule === "aws";
  return isAccountNumber || BLANK.test(key) ? [] : [shaped(key, `a key (${rule})`)];
}

function privateKeyLines(text: string): KnownValue[] {
  return [...text.matchAll(PRIVATE_KEY)].flatMap(([, body]) => {
    const runs = body.replaceAll("\\n", " ").match(/[A-Za-z\d][A-Za-z\d+/]{11,}={0,2}/g) ?? [];
    const isKey = runs.slice(0, 6).some((run) => run.length >= 40 && looksRandom(run));
    return isKey
      ? runs.filter((run) => run.length >= 60 || looksRandom(run)).map((run) => shaped(run, "a private key"))
      : [];
  });
}

function shaped(text: string, kind: string): KnownValue {
  return { text, secrecy: "always", origin: `text in the shape of ${kind}` };
}
