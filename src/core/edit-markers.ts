// The marker lines of a SEARCH/REPLACE block, as loosely as models write them.

/** Captures the indentation, and a path written after the marker. */
export const OPENING: RegExp = /^(\s*)<{4,10} *SEARCH\b[>:]?\s*(\S*)\s*$/i;
export const DIVIDER: RegExp = /^={5,9}\s*$/;
export const CLOSING: RegExp = /^\s*>{4,10} *REPLACE *>?\s*(`{3,})?\s*$/i;
export const MARKER_LIKE: RegExp = /^\W*(<{2,}\s*(SEARCH|ORIGINAL)|>{2,}\s*(REPLACE|UPDATED))\b|^@@ /i;
export const FENCE: RegExp = /^\s*(`{3,}|~{3,})/;
