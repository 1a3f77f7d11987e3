// The package's main file is CommonJS, and a command that loads its first such file starts tens of milliseconds later.
// @ts-types="fastest-levenshtein"
export { distance as editDistance } from "fastest-levenshtein/esm/mod.js";
