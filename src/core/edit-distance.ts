// The package's main file is CommonJS, and a command that loads its first such file starts some 40 ms later.
// @ts-types="fastest-levenshtein"
export { distance as editDistance } from "fastest-levenshtein/esm/mod.js";
