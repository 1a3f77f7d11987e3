// How questions and requests are put in English. Each pattern reads one sentence in lower case.

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;
const pattern = (source: TemplateStringsArray, ...parts: string[]): RegExp =>
  new RegExp(String.raw(source, ...parts).replace(/\n\s*/g, ""));

const CHANGE_VERB = anyOf(`
  add adjust allow apply build bump cache change clean convert correct create delete deprecate disable document drop
  edit enable ensure extend extract fix format generate handle implement improve inline insert introduce make mend merge
  migrate modify move optimi[sz]e patch port prevent proceed put redo refactor remove rename reorder repair replace
  resolve restore revert rewrite round set simplify solve sort speed split support swap switch tidy try turn undo update
  upgrade validate wrap write`);
const TELL_VERB = anyOf(`
  analy[sz]e brainstorm clarify compare describe elaborate explain locate outline propose recommend review suggest
  summari[sz]e`);
const AUXILIARY = anyOf(`
  am is are was were does did has had can could would will should shall may might must
  (?:is|are|was|were|does|did|has|have|could|would|should|wo|ca)n'?t`);
const SUBJECT = "(?:i|we|you|they|people)";

export const FILLERS: RegExp = pattern`^[\s,.:!*•-]*(?:(?:ok|okay|yes|yeah|yep|no|nope|sure|great|good|nice|cool|
  thanks|thank you|hi|hey|hello|hmm+|well|wait|so|and|but|also|now|then|next|actually|just|please|pls|btw|
  (?:quick )?question:)(?:[\s,.:!-]+|$))*`;

/** What stands before the verb of a polite request. */
export const REQUEST: RegExp = pattern`^(?:(?:can|could|would|will) (?:you|u)(?: mind)?|(?:can|could|shall) we|
  (?:i|we)(?:'d| would)? (?:want|need|like)(?: you)? to|let'?s|why don't (?:you|we)|is it possible to|help me(?: to)?)
  (?: (?:please|also|just|now|maybe|quickly|briefly))* `;
/** A request that may as well ask what is possible. */
export const PROPOSAL: RegExp = /^(?:(?:can|could|shall) we|is it possible to) /;

export const TELL: RegExp = pattern`^(?:${TELL_VERB}(?![\w.(/])|(?:tell|show|remind|teach|walk|point) (?:me|us)\b|
  (?:know|understand|learn)\b|list (?:all|the|every)\b|look (?:at|into|for)\b|
  find (?:out|where|all|every|the|which|what)\b|(?:check|see|verify|confirm) (?:if|whether|what|where|why|how)\b|
  give (?:me|us) an? (?:\w+ )?(?:overview|summary|example|explanation|tour|list|idea)|go (?:on|deeper)\W*$|
  i(?:'m| am)? (?:wonder|curious|(?:don't|do not) (?:understand|get|see))|
  (?:any|more) (?:ideas?|thoughts|details?)\b|thoughts\b)`;

export const CHANGE: RegExp = pattern`^(?:${CHANGE_VERB}(?:\s|[.!?]*$)|go ahead|go for it|
  do (?:it|so|the same|both|all of|as |what )|do (?:that|this|those|these|them)(?: \w+){0,2}[.!?]*$|
  (?:how|what) about (?:add|fix|mak|mov|remov|renam|chang|us|replac|split|extract)t?ing\b)`;
/** As in "sort is stable, right?" */
export const VERB_AS_SUBJECT: RegExp = pattern`^\w+ (?:${AUXILIARY}|fails|returns|vs\.?|or) .*\?$`;
export const AND_CHANGE: RegExp =
  pattern`^(?!.*\b(?:how|why|where|what|which|whether)\b).*\b(?:and|then) ${CHANGE_VERB}\b|
  \b(?:and|then) ${CHANGE_VERB} (?:it|them|that|this)\W*$`;
export const THEN_CHANGE: RegExp =
  pattern`(?:\b(?:and|so|then)|,) (?:(?:can|could|would) you |please )+${CHANGE_VERB}\b|
  ^if (?:so|not),? ${CHANGE_VERB}\b`;

export const QUESTION: RegExp = pattern`^(?:(?:why|how|who|whose|which|what(?! (?:i|we) (?:want|need)))(?:'?s)?\b|
  (?:where|when)(?:'s| ${AUXILIARY}| do| exactly| else)\b|(?:in|at|on|from|for|to|with) (?:which|what)\b|
  (?:is|are|was|were|does|did|isn'?t|aren'?t)\s|(?:do|don'?t|have|${AUXILIARY}) ${SUBJECT}\b)`;
/** As in "in cart.py, what does total return". */
export const LATE_QUESTION: RegExp =
  pattern`[,:] (?:(?:why|how|what|where|which) (?:${AUXILIARY}|do)\b|why\W*$|${TELL_VERB} )`;

export const NO_CHANGES: RegExp =
  /\b(?:(?:don'?t|do not) (?:change|edit|touch|modify)|without (?:changing|editing)) (?:anything|any (?:files?|code))(?: yet)?(?:[.,!?]|$)/;

/** Says no more than yes to what was proposed. */
export const ASSENT: RegExp = /^\W*((ok|okay|yes|sure|please)\b\W*)*((do|fix|apply) (it|that|this|so)|go ahead)?\W*$/i;
