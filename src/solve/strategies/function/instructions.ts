/** Shared by every call of the format, so that a server's cache serves them all. */
export const FUNCTION_INSTRUCTIONS: string = "You are an expert programmer. You fix code with the smallest change.";
