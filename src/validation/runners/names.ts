// What a test's reported name says about its source.
import { SEPARATOR } from "./results.ts";

const CODE_FILE = /\.(py|java|kt|scala|groovy|cs|fs|vb|php)$/;
/** `a.b.Class.method`, `a.Class > method` or `A\Class::method`, and then any parameters. */
const QUALIFIED = /^([\p{L}\w$+]+(?:[.\\][\p{L}\w$+]+)*)(?:(?:::| > )(.*)|\(.*)?$/u;

/** The file among `paths` that holds this test; undefined where the name does not say. */
export function fileOfTest(name: string, paths: readonly string[]): string | undefined {
  const head = name.split(/::| > /)[0].replace(/^\.\/| - .*| \(#\d+\)$/g, "");
  if (/\.\w+$/.test(head)) {
    // Jest and Vitest may put a project's name first, and a workspace's runner starts in its own folder.
    for (const file of [head, head.slice(head.indexOf(" ") + 1)]) {
      const found = paths.includes(file) ? file : only(paths.filter((path) => path.endsWith(`/${file}`)));
      if (found) return found;
    }
  }
  // Rust's modules are not its files.
  if (/^[a-z_\d]+::/.test(name)) return undefined;
  const [, owner, member] = QUALIFIED.exec(name.replace(/ \(#\d+\)$/, "")) ?? [];
  if (!owner || /^(Test|Example|Fuzz)/.test(member ?? "") && !/[A-Z]/.test(owner)) return undefined;
  const parts = owner.replace(/^unittest\.loader\.(_FailedTest|ModuleSkipped)\./, "").replace(/[$+]\w+/g, "")
    .split(/[.\\]/);
  if (parts.length === 1 && !/test|spec/i.test(owner)) return undefined;
  const files = paths.filter((path) => CODE_FILE.test(path));
  return fileOfModule(parts, files) ?? fileOfClass(parts, files);
}

/** The function's name or the title as the source has it, without parameters or subtest. */
export function titleOfTest(reported: string): string {
  const name = reported.replace(/ \(#\d+\)$/, "");
  const pytest = /^[^\s:]+\.\w+::(?:[^[]*(?:::|\.))?([^[]+)/.exec(name);
  if (pytest) return pytest[1];
  const scoped = /^(?:\S+ > )?[\w\\:]+::(\w+)( with data set .*)?$/.exec(name);
  if (scoped) return scoped[1];
  const parts = name.split(SEPARATOR);
  const last = parts[parts.length - 1];
  if (parts.length === 1) return /^(?:[\p{L}\w+/]+\.)+([\p{L}\w]+)(\(.*|\/.*)?$/u.exec(name)?.[1] ?? name;
  if (parts.length > 2 || /\.([cm]?[jt]sx?|rb)$/.test(parts[0])) return last;
  return /^((?:Test|Example|Fuzz)\w*)\/\S*$/.exec(last)?.[1] ??
    (/^[\w.$]+$/.test(parts[0]) ? /^(\w+)(\(.*\)|\{.*\})?(\[.*\])?$/.exec(last)?.[1] : undefined) ?? last;
}

/** The longest start of the name that is the end of a path. */
function fileOfModule(parts: readonly string[], files: readonly string[]): string | undefined {
  for (let length = parts.length; length > 0; length--) {
    const module = parts.slice(0, length).join("/");
    const found = files.filter((file) => `/${file.replace(/(\/__init__)?\.\w+$/, "")}`.endsWith(`/${module}`));
    // A package does not hold the tests of a module of its own that is not among the paths.
    const fitting = found.filter((file) => !file.endsWith("__init__.py") || parts.length - length <= 2);
    if (fitting.length > 0) return fitting.reduce((a, b) => b.split("/").length < a.split("/").length ? b : a);
  }
}

/** Namespaces need not follow folders, but a class is nearly always in a file of its name. */
function fileOfClass(parts: readonly string[], files: readonly string[]): string | undefined {
  for (const part of parts.slice(-2).reverse()) {
    const found = files.filter((file) =>
      !file.endsWith(".py") && `/${file}`.replace(CODE_FILE, "").endsWith(`/${part}`)
    );
    const shared = (file: string): number => file.split(/[/.]/).filter((word) => parts.includes(word)).length;
    const most = Math.max(...found.map(shared));
    if (found.length > 0) return only(found.filter((file) => shared(file) === most));
  }
}

function only(files: readonly string[]): string | undefined {
  return files.length === 1 ? files[0] : undefined;
}
