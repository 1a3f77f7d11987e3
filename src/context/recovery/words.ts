// The words and names in a model's feedback that say what to look for.
import { isStopWord } from "../../knowledge/stop-words.ts";
import { termsOfWord, wordsOf } from "../../knowledge/terms.ts";

/** Words about asking and showing, which any need may hold. */
const ASKING: ReadonlySet<string> = new Set(
  `able absent additional additionally anywhere ask asked available blocked change check clear code codebase complete
  confirm context contents critical
  decide definition defined detail details edit enough essential exactly excerpt excerpts existing explain find further guess
  guessing handled help helpful idea implement implementation implemented implements include included info information
  insufficient internally judge knowing knowledge lack lacking lacks lives logic look looking mention missing needed
  needing nothing nowhere omits part piece place plan proceed project provide provided relevant repo repository
  responsible review routine safely seeing share show showing shown shows snippet snippets somewhere source specific
  specified specify sure task   tell told unable unclear understand understanding unknown unsure useful visible whatever wherever`
    .split(/\s+/),
);

/** Words that can narrow a need down, but that alone name none. */
const VAGUE: ReadonlySet<string> = new Set(
  `accurately actual all answer appropriate background bug cannot carry changes class classes completely contain correct correctly
  determine entire error failing file files fix full fully function functions generate identified identify issue make
  many method methods modification modifications modify more much necessary none other problem properly question related
  remaining request requested require required requires resolve rest see solution solve sufficient surrounding whole work write`
    .split(/\s+/),
);

/** Words that code and prose use for one thing. */
const SYNONYMS: readonly (readonly string[])[] = `argument arg parameter param|attribute attr property|
  authentication authenticate auth login|authorization permission|build create construct|cancel abort|
  check verify validate|combine merge join|compute calculate|configuration config setting option|connection conn|
  convert transform|copy clone|database db|delay wait backoff|delete remove drop|directory dir folder|
  documentation doc|environment env|error exception err|execute run|expire expiry ttl|fetch load|
  find lookup search locate|initialize init setup|length len size|maximum max limit|message msg|minimum min|
  number num count|pick choose select|print output write|regex regexp pattern|request req|response resp|save store|
  send dispatch|sort order|split separate|string str text|temporary temp tmp|url uri|colour color`
  .split("|").map((group) => group.trim().split(" "));

const termOf = (word: string): number | undefined => termsOfWord(word).at(-1);
let synonymTerms: Map<number, number[]> | undefined;

export function contentWords(text: string): string[] {
  return wordsOf(text).filter((word) => word.length > 1 && !isStopWord(word) && !ASKING.has(word.toLowerCase()));
}

/** As in "more context to resolve the issue". */
export function isVague(text: string): boolean {
  return codeNamesIn(text).length === 0 && contentWords(text).every((word) => VAGUE.has(word.toLowerCase()));
}

export function contentTerms(text: string): number[] {
  return [...new Set(contentWords(text).flatMap((word) => termsOfWord(word)))];
}

export function synonymsOf(term: number): readonly number[] {
  synonymTerms ??= new Map(SYNONYMS.flatMap((group) => {
    const terms = [...new Set(group.map((word) => termOf(word)!))];
    return terms.map((one) => [one, terms.filter((other) => other !== one)]);
  }));
  return synonymTerms.get(term) ?? [];
}

/** What two neighbouring words are called as one identifier: `time out` is also `timeout`. */
export function compoundTerms(text: string): number[] {
  const words = wordsOf(text).filter((word) => /^[a-z]{2,}$/i.test(word));
  return words.slice(1).flatMap((word, i) => isStopWord(words[i]) ? [] : termOf((words[i] + word).toLowerCase()) ?? []);
}

const EXTENSIONS = "py|pyi|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|c|h|cc|cpp|hpp|md|rst|txt|adoc|sql|json|ya?ml|toml|" +
  "kts|swift|scala|dart|exs?|lua|zig|vue|svelte|astro|ini|cfg|xml|html|css|sh|proto|graphql";
const PATH = new RegExp(String.raw`^[\w@.*?/\\-]*[\w*]\.(${EXTENSIONS})$|^[\w@.-]+/([\w@.-]+/)*(\*[\w.*/]*)?$`, "i");
const BARE_FILE = /^(README|CONTRIBUTING|CHANGELOG|LICENSE|Makefile|Dockerfile)$/;
const RUNTIMES = /^(node|next|vue|express|react|day)\.js$/i;

export function isPathLike(text: string): boolean {
  return (PATH.test(text) && !RUNTIMES.test(text)) || BARE_FILE.test(text);
}

export function pathsIn(text: string): string[] {
  const tokens = text.match(/[\w@.*?/\\-]+/g) ?? [];
  const bare = tokens.map((token) => token.replace(/^\*\*(?!\/)|(?<!\/)\*\*$/g, "").replace(/[.?]+$/, ""));
  return [...new Set(bare.filter((token) => token.length < 300 && isPathLike(token)))];
}

// In backticks, or shaped like no English word: `a.b`, `snake_case`, `camelCase`, `call()`.
const CODE_NAME =
  /`([\w$.:#]{2,80})(?:\(\))?`|\b(\w+(?:(?:[_.]|::|#)\w{2,})+|_\w+|[A-Za-z][a-z]*[A-Z][a-z]\w*|[A-Z]{2,}[a-z]{2}\w*|\w+(?=\(\)))/g;
const NAME_BY_KIND = /\b[A-Z][a-z]\w+(?= (?:class|struct|trait|interface|enum)\b)/g;
/** A plain word that its capital or its neighbour marks as a name. */
const PLAIN_NAME = /(?<=[\w,] )[A-Z][a-z]\w+|\b\w{3,}(?= (?:class|function|method)\b)/g;

export function codeNamesIn(text: string): string[] {
  const names = [...text.matchAll(CODE_NAME)].map(([, quoted, bare]) => quoted ?? bare);
  return [...new Set([...names, ...text.match(NAME_BY_KIND) ?? []])].filter((name) => !isPathLike(name));
}

/** Every word that may be the name of a definition, which only the index can tell. */
export function possibleNamesIn(text: string): string[] {
  const names = codeNamesIn(text);
  const plain = /^[\w$.:#]+$/.test(text) ? [text] : text.match(PLAIN_NAME) ?? [];
  return [...new Set([...names, ...plain.filter((word) => !names.some((name) => name.includes(word)))])];
}
