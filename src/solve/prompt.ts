// What the edit formats build their prompts from.
export { clip, fenced, fenceFor, paragraphs, section, shorten } from "../core/prompt-text.ts";
export { fitPrompt, type FittedPrompt, type Prompt } from "../models/fit-prompt.ts";
