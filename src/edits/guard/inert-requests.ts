// Tasks that ask for an edit which changes nothing that a program does.

const PROSE =
  "(comments?|doc ?strings?|doc[ -]comments?|[jt]sdocs?|javadocs?|godoc|rustdoc|phpdoc|docs|documentation|todos?|" +
  "(licen[cs]e|copyright|spdx)( (headers?|notices?|years?|lines?|banners?))?|whitespace|indentation|spacing|blank lines?)";
const START = String.raw`(?:^|[.!?:;,]\s+|\b(?:please|(?:want|like|need)(?: you)? to|(?:can|could|would) you)\s+)`;
const VERB = "(add|write|put|insert|update|fix|correct|improve|clarify|expand|reword|rewrite|translate|remove|delete|" +
  "drop|clean( up)?|tidy( up)?|normali[sz]e|bump|change|give)";
/** Behind the noun, these make it a thing that the program handles: "comment parsing", "whitespace from the input". */
const AS_DATA =
  String.raw`(?!['’]|\s+(pars|handl|count|support|field|form\b|model|endpoint|button|box|api|generat|strip|` +
  String
    .raw`trim|bug|feature|column|table|(from|in|to|of|on) (the |a |an )?(user|input|output|post|string|name|value|result|quer)))`;
const REQUESTS: readonly RegExp[] = [
  /^(please )?(explain|describe|note|mention|say)\b.*\b(in|with) (a|the|its) (comment|doc ?string)\b|\b(needs|lacks|has no|is missing) (a )?(doc ?string|doc comment|documentation|licen[cs]e header)/i,
  new RegExp(
    String
      .raw`${START}${VERB}\s+((?!(when|that|where|with|for|in|of|on|by|so|if|to)\b)[\w'\x60()-]+\s+){0,3}${PROSE}\b${AS_DATA}`,
    "im",
  ),
  /(?:^|[.!?:]\s+|\bplease\s+)(document (?!(is|was|fails|does|upload)\b)|comment (the|this|each|every|all)\b|re-?(format|indent|wrap)\b)/im,
  /^(format|indent)\s+(the |this |all )?(code|files?|sources?|\S+\.\w+)|\b(run|apply) (black|prettier|gofmt|rustfmt|clang-format)\b/im,
  /\b(docs?|documentation|readme|guide|manual|tutorial)\b[^]*\b(add|write|insert) (a|an|one) (\w+ )?(section|paragraph|chapter|sentence|note)\b|^(please )?(add|write) (a|an) (\w+ )?(section|paragraph|chapter)\b[^.]*\b(docs?|documentation|readme|guide|manual)\b/i,
  /\b(typos?|spelling|misspel\w+|grammar)\b.*\b(comments?|doc\w*)\b|^(fix|correct)( \w+)? (typos?|spelling|formatting)\W*$|\bpep ?8\b/im,
  /\b(doc ?strings?|comments?|documentation)\b( (of|for|in|on|above) \S+)? (is|are) (wrong|outdated|stale|misleading|out of date|unclear)\b/i,
];

/** Here the spacing is the program's output, not the source's. */
const SPACING_AS_DATA = /\b(whitespace|spacing|indentation|blank lines?) (around|between|before|after|when|while)\b/i;
const CLAUSE_END = /[.!?;,]\s+|\n|\s+(?:and|then)\s+/;
const ORDER = /^(?:(?:and|then|also|please) )*(fix|implement|handle|support|make|return|raise|throw)\b/i;
const IN_ADDITION = /\b(too|as well|accordingly)\W*$/i;

/** Whether the task asks for comments, documentation or formatting, and for no more. Only its opening counts. */
export function asksForInertEdit(task: string): boolean {
  const opening = task.trim().split(/\n\s*\n|```/)[0];
  const asks = (text: string): boolean => !SPACING_AS_DATA.test(text) && REQUESTS.some((request) => request.test(text));
  const clauses = opening.split(CLAUSE_END);
  // After "the docstring is wrong", "fix it" means the docstring.
  const ordersMore = (clause: string, at: number): boolean =>
    ORDER.test(clause) && !asks(clause) && !(/\b(it|that|this|them)\b/.test(clause) && clauses.slice(0, at).some(asks));
  return asks(opening) && !clauses.some(ordersMore) &&
    !(clauses.length > 1 && !asks(clauses[0]) && IN_ADDITION.test(opening));
}
