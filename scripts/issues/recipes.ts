// How each project's tests are installed and run.
import { basename, dirname } from "node:path";
import { shellQuote } from "../../src/exec/executor.ts";

export interface Recipe {
  readonly runner: "pytest" | "django";
  /** The folder to import the project from. */
  readonly source: string;
  /** The folder that holds the whole suite. */
  readonly suite: string;
  /** Files that list requirements; those that a commit lacks are passed over. */
  readonly requirements: readonly string[];
  readonly extra?: string;
  readonly packages: readonly string[];
  /** Ignored files that installing the project would write. */
  readonly generated?: Readonly<Record<string, string>>;
  /** Test modules that reach other machines. */
  readonly networked?: readonly string[];
}

/** In the order in which one of them is likely to hold the project's own requirements. */
export const MANIFESTS: readonly string[] = ["setup.py", "setup.cfg", "pyproject.toml"];

const PYTEST: Recipe = { runner: "pytest", source: ".", suite: ".", requirements: MANIFESTS, packages: ["pytest"] };

const RECIPES: Readonly<Record<string, Partial<Recipe>>> = {
  "django/django": {
    runner: "django",
    suite: "tests",
    requirements: [],
    packages: ["asgiref", "sqlparse", "pytz", "tzdata", "jinja2", "pillow", "pyyaml"],
  },
  "sympy/sympy": { suite: "sympy", requirements: [], packages: ["mpmath", "pytest"] },
  "pallets/flask": { source: "src", suite: "tests" },
  "pylint-dev/pylint": { suite: "tests", packages: ["pytest", "pytest-timeout", "py", "gitpython"] },
  "pytest-dev/pytest": {
    source: "src",
    suite: "testing",
    extra: "testing",
    packages: ["setuptools"],
    generated: { "src/_pytest/_version.py": 'version = "7.0.0"\nversion_tuple = (7, 0, 0)\n' },
  },
  "sphinx-doc/sphinx": {
    suite: "tests",
    // Its setup.py builds a version that uv cannot read.
    requirements: [],
    packages: [
      ...["applehelp", "devhelp", "htmlhelp", "jsmath", "qthelp", "serializinghtml"].map((name) =>
        `sphinxcontrib-${name}`
      ),
      ...["alabaster", "babel", "docutils", "imagesize", "importlib-metadata", "jinja2", "packaging", "pygments"],
      ...["requests", "setuptools", "snowballstemmer", "filelock", "html5lib", "pytest"],
    ],
    networked: ["build", "build_epub", "build_html", "build_latex", "build_linkcheck", "ext_intersphinx"]
      .map((name) => `tests/test_${name}.py`),
  },
  "psf/requests": { suite: "tests", networked: ["tests/test_requests.py"] },
};

export function recipeOf(repo: string, hasSourceFolder: boolean): Recipe {
  return { ...PYTEST, ...hasSourceFolder && { source: "src" }, ...RECIPES[repo] };
}

/** The test modules among `files`. One that the fix adds cannot be named before it exists, so its folder is. */
export function targetsOf(files: readonly string[], isNew: (path: string) => boolean): string[] {
  const modules = files.filter((path) =>
    /^(tests|(unit)?test_.*|.*_test)\.py$/.test(basename(path)) && !/\/(roots|regrtest_data)\//.test(path)
  );
  const targets = [...new Set(modules.map((path) => isNew(path) ? dirname(path) : path))];
  return targets.filter((path) => !targets.some((other) => other !== path && holds(other, path)));
}

export function reachesNetwork({ networked = [] }: Recipe, targets: readonly string[]): boolean {
  return networked.some((path) => targets.some((target) => holds(target, path)));
}

/**
 * The project is never installed: it is imported from wherever the command runs, so a copy tests itself.
 * `launcher` is a script that Python runs the runner through.
 */
export function testCommand({ runner, source, suite }: Recipe, targets: readonly string[], launcher?: string): string {
  const labels = targets.filter((path) => path !== suite)
    .map((path) => path.slice(suite.length + 1).replace(/\.py$/, "").replaceAll("/", "."));
  const words = runner === "django" ? ["tests/runtests.py", "--parallel=1", ...labels] : ["-m", "pytest", ...targets];
  const path = source === "." ? "$PWD" : `$PWD/${source}`;
  return `PYTHONPATH="${path}" python ${[...launcher ? [launcher] : [], ...words].map(shellQuote).join(" ")}`;
}

function holds(folder: string, path: string): boolean {
  return folder === "." || `${path}/`.startsWith(`${folder}/`);
}
