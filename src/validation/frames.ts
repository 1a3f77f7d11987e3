/** A place in the repository that test output points at. */
export interface Frame {
  readonly path: string;
  readonly line: number;
}

// As in `src/cart.js:12:3`, `File "shop/cart.py", line 12` and `Cart.cs(12,3)`.
const LOCATION = /(?<![^\s"'(<[])([^\s"'(<[]{1,400}?\.[A-Za-z]{1,6})(?:", line |:line |:|\()(\d+)/g;

/** The frames of `output` that lie in `paths`, in order. `root` is where the tests ran. */
export function framesIn(output: string, root: string, paths: readonly string[]): Frame[] {
  const prefix = `${root.replaceAll("\\", "/")}/`;
  const text = output.replaceAll("\\", "/").replaceAll("file://", "").replaceAll(prefix, "");
  return [...text.matchAll(LOCATION)].flatMap(([, written, line]) => {
    const path = resolvePrinted(written.replace(/^(\.\.?\/)+/, ""), paths);
    return path ? [{ path, line: Number(line) }] : [];
  });
}

/** Some runners print paths relative to a package, or base names alone. */
export function resolvePrinted(written: string, paths: readonly string[]): string | undefined {
  if (paths.includes(written)) return written;
  const matches = paths.filter((path) => path.endsWith(`/${written}`));
  return matches.length === 1 ? matches[0] : undefined;
}
