import { basename, dirname, normalize } from "node:path";
import { covers, narrowPaths, pathOperands, valuesOf } from "./operands.ts";
import { createPytestReader } from "./pytest-output.ts";
import type { Call, Environment, Folder, Runner, Selection } from "./runner.ts";

const OPTIONS = ["-rfEpsxX", "--tb=short", "--maxfail=0", "--continue-on-collection-errors"];
/** Only a verbose run names skipped tests. From pytest 8.1 this setting outweighs any -q; before, it is ignored. */
const VERBOSE = ["-o", "verbosity_test_cases=1"];
const VALUE_OPTIONS =
  /^(-[ckmnoprW]|--(cov(-config|-report)?|ignore(-glob)?|deselect|rootdir|confcutdir|basetemp|junit-?xml|config-file|ds))$/;
const CONFIG_FILES = ["pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];
const TOX_SECTIONS = ["testenv", "env_run_base", "tool.tox.env_run_base"];

export const pytest: Runner = {
  command: /^(\S*\/)?py\.?test(-3)?(?=\s|$)/,
  reportArguments: () => [...OPTIONS, "--verbosity=1"],
  variables(env: Environment, { paths }: Folder, isHidden: boolean): Environment {
    // A pytest that a test starts would inherit them, so they are a last resort.
    if (!isHidden || !paths.some((path) => path.endsWith(".py"))) return {};
    const added = (name: string, separator: string, value: string): Environment => ({
      [name]: [env[name], value].filter(Boolean).join(separator),
    });
    return {
      ...added("PYTEST_ADDOPTS", " ", [...OPTIONS, "-v", ...VERBOSE].join(" ")),
      // tox 3 and tox 4 pass on only the variables that they are told to.
      ...added("TOX_TESTENV_PASSENV", " ", "PYTEST_ADDOPTS"),
      ...added("TOX_OVERRIDE", ";", TOX_SECTIONS.map((name) => `${name}.pass_env+=PYTEST_ADDOPTS`).join(";")),
    };
  },
  selectTests(names: readonly string[], call: Call): Selection | undefined {
    const titles = new Set(names.map((name) => /::([\w.]+)(\[.*)?$/.exec(name)?.[1]));
    if (titles.has(undefined) || /\s-k/.test(call.text)) return undefined;
    const files = [...new Set(names.map((name) => name.split("::")[0]))];
    // Naming the files saves collecting all the others.
    const { drop, last = [] } = files.every((file) => selectFiles([file], call)) && selectFiles(files, call) || {};
    return { drop, add: [...last, "-k", [...titles].join(" or ")] };
  },
  selectFiles,
  noTestsExitCode: 5,
  createReader: createPytestReader,
};

function selectFiles(files: readonly string[], call: Call): Selection | undefined {
  if (/\s(--pyargs|-c|--config-file)\b/.test(call.text)) return undefined;
  const options = { ...call, args: [...setting(call, "addopts") ?? [], ...call.args] };
  const patterns = options.args.includes("--doctest-modules")
    ? ["*.py"]
    : setting(call, "python_files") ?? ["test_*.py", "*_test.py"];
  const ignored = valuesOf(options, "--ignore|--ignore-glob");
  const unvisited = setting(call, "norecursedirs") ?? [];
  const isFound = (file: string): boolean =>
    basename(file) !== "conftest.py" && patterns.some((pattern) => covers(`**/${pattern}`, file)) &&
    !ignored.some((place) => covers(place, file)) && !unvisited.some((folder) => covers(`**/${folder}/*`, file));
  const operands = pathOperands(call, VALUE_OPTIONS);
  // pytest takes the configuration that is nearest to its arguments.
  const wouldSwitch = (folder: string): boolean =>
    files.some((file) => covers(folder, file)) &&
    !(operands.length > 0 && operands.every(({ value }) => covers(folder, normalize(value))));
  const configured = call.paths.filter((path) => path.includes("/") && CONFIG_FILES.includes(basename(path)));
  if (configured.map(dirname).some(wouldSwitch)) return undefined;
  return narrowPaths(files, operands, isFound, setting(call, "testpaths"));
}

/** The words of a setting, whether it is an INI value or a TOML list. */
function setting({ source }: Call, key: string): string[] | undefined {
  const pattern = new RegExp(`^${key} *= *(\\[[^\\]]*\\]|.*(\\n[ \\t]+.*)*)`, "m");
  const value = CONFIG_FILES.map((file) => pattern.exec(source(file) ?? "")?.[1]).find((text) => text !== undefined);
  return value?.replace(/#.*/g, "").match(/[^\s"',[\]]+/g) ?? undefined;
}
