export function shellQuote(argument: string): string {
  return /^[\w=/.:,@%+-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", `'\\''`)}'`;
}
