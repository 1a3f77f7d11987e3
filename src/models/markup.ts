// How models mark their reasoning.

/** The text that a model writes before and after its reasoning. */
export interface Markup {
  readonly open: string;
  readonly close: string;
}

/** Every spelling of one kind of markup. */
export interface Marks {
  readonly opening: RegExp;
  readonly closing: RegExp;
}

export const THINK_TAGS: Markup = { open: "<think>\n", close: "\n</think>\n\n" };
export const BARE_THINK_TAGS: Markup = { open: "<think>", close: "</think>" };
export const HARMONY: Markup = {
  open: "<|channel|>analysis<|message|>",
  close: "<|end|><|start|>assistant<|channel|>final<|message|>",
};
export const GEMMA_CHANNEL: Markup = { open: "<|channel>thought\n", close: "\n<channel|>" };

/** The header of gpt-oss's call, which ends its reasoning too. A server that drops special tokens leaves only its words. */
export const HARMONY_CALL: RegExp = new RegExp(
  String.raw`(?:<\|end\|>)?(?:(?:<\|start\|>)?assistant)?(?:(?:<\|channel\|>)?(?:commentary|analysis))? ?` +
    String
      .raw`to=functions\.([\w.-]+) ?(?:<\|channel\|>\w+)? ?(?:<\|constrain\|>)? ?(?:json|code)?(?:<\|message\|>|(?=\{))`,
);

const TAG = String.raw`(?:\w+[:|_])?(?:[Tt]hink|[Tt]hinking|[Rr]easoning|[Tt]hought)(?:[:_]\w+)?>`;
const TAGS: Marks = { opening: new RegExp(`<${TAG}`), closing: new RegExp(`</${TAG}`) };

const KNOWN: readonly Marks[] = [
  TAGS,
  {
    opening:
      /(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)|assistant(?:analysis|commentary)/,
    // A server that drops special tokens leaves only the words between them.
    closing: /<\|channel\|>final(?: ?<\|constrain\|>\w*| json)?<\|message\|>|assistantfinal/,
  },
  ...[
    ["<|channel>thought", "<channel|>"],
    ["<unused94>thought", "<unused95>"],
    ["[THINK]", "[/THINK]"],
    ["<|START_THINKING|>", "<|END_THINKING|>"],
    ["<｜begin▁of▁thinking｜>", "<｜end▁of▁thinking｜>"],
    ["◁think▷", "◁/think▷"],
    ["<|open|>think<|sep|>", "<|close|>think<|sep|>"],
    ["<|think|>", "<|content|>"],
    ["<|content_thinking|>", "<|content_text|>"],
    ["<|inner_prefix|>", "<|inner_suffix|>"],
    ["<|begin_of_thought|>", "<|end_of_thought|>"],
    ["to=self<|message|>", "to=user<|message|>"],
    ["Here is my thought process:", "Here is my response:"],
    ["Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"],
  ].map(([open, close]) => marksOf({ open, close })),
];

/** What some models put around the answer that follows their reasoning. */
export const ANSWER_WRAPPING: RegExp =
  /^\s*<\|(?:START_RESPONSE|begin_of_solution)\|>|(?:<\|(?:return|end|END_RESPONSE|end_of_solution)\|>|\[END FINAL RESPONSE\])\s*$/g;

/** All the known marks count for every model, since a server may hide which one it runs. */
export function marksWith(own: Markup | undefined): readonly Marks[] {
  return !own || KNOWN.some(({ opening, closing }) => opening.test(own.open) && closing.test(own.close))
    ? KNOWN
    : [marksOf(own), ...KNOWN];
}

/** Of all the spellings of a tag, only the one that opened the reasoning closes it. */
export function closingAfter(marks: Marks, opened: string): RegExp {
  return marks === TAGS ? new RegExp(RegExp.escape(opened.trim().replace("<", "</"))) : marks.closing;
}

/** The markup that a chat template, or a prompt that it rendered, spells out. */
export function markupIn(template: string): Markup | undefined {
  const tag = (TAGS.opening.exec(template) ?? TAGS.closing.exec(template))?.[0].replace(/^<\/?/, "");
  if (tag) return { open: `<${tag}\n`, close: `\n</${tag}\n\n` };
  for (const { opening, closing } of KNOWN) {
    const [open, close] = [opening.exec(template)?.[0], closing.exec(template)?.[0]];
    if (open && close) return { open, close };
  }
}

/** Whether whatever follows this text is reasoning. */
export function endsInReasoning(text: string, own: Markup | undefined): boolean {
  return marksWith(own).some(({ opening, closing }) => {
    const parts = text.split(opening);
    return parts.length > 1 && !closing.test(parts.at(-1)!);
  });
}

function marksOf({ open, close }: Markup): Marks {
  return { opening: new RegExp(RegExp.escape(open.trim())), closing: new RegExp(RegExp.escape(close.trim())) };
}
