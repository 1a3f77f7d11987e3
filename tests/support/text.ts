import * as fc from "fast-check";

const FRAGMENTS = [
  ..."word Word WORD camelCase snake_case it's WE'LL 7 12345678 3.14 é ß Привет × 漢字 한글 🙂 👩‍👩‍👧 <|endoftext|> <|im_end|>"
    .split(" "),
  ...[
    " ",
    "  ",
    "    ",
    "\t",
    "\n",
    "\n\n",
    "\r\n",
    "\u00a0",
    "\u0085",
    "\u0301",
    "//",
    "/*",
    "}",
    "):",
    "'",
    '"',
    "-",
    "/",
    ".",
  ],
];

/** Text that strains a tokenizer: scripts, digits, emoji, special-token strings, and every kind of boundary. */
export const awkwardText = fc
  .array(
    fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...FRAGMENTS) }, fc.string({ unit: "grapheme", maxLength: 3 })),
    { maxLength: 25 },
  )
  .map((fragments) => fragments.join(""));
