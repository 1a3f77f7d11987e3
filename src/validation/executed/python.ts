// Python's own tracing, switched on only while a test runs. Start-up keeps its speed, and nothing has to be installed.
import { delimiter, join } from "node:path";
import { shellQuote } from "../../exec/executor.ts";
import { reportsIn, type Sighting, type Tracer, type TraceSite, type Tracing } from "./tracer.ts";

const MODULE = "cra_tracer";

export const python: Tracer = {
  start({ root, folder }: TraceSite): Tracing {
    Deno.writeTextFileSync(join(folder, `${MODULE}.py`), tracerSource(root));
    Deno.writeTextFileSync(join(folder, "sitecustomize.py"), STARTER);
    return {
      variables: (env) => ({
        PYTHONPATH: [folder, env.PYTHONPATH].filter(Boolean).join(delimiter),
        PYTEST_PLUGINS: [MODULE, env.PYTEST_PLUGINS].filter(Boolean).join(","),
      }),
      rewrite: (command) => command.replace(/(?<=^|\s)PYTHONPATH=/g, (name) => `${name}${shellQuote(folder)}:`),
    };
  },
  *read({ folder }: TraceSite): Generator<Sighting> {
    for (const report of reportsIn(folder, /\.jsonl$/)) {
      // What follows the last line break was cut short.
      for (const line of report.split("\n").slice(0, -1)) yield* Object.entries<number[]>(JSON.parse(line));
    }
  },
};

const STARTER = `import os
import sys

import ${MODULE}

sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
ours = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = ours
`;

function tracerSource(root: string): string {
  return `"""PYTEST_DONT_REWRITE"""
import atexit
import json
import os
import sys
import threading
import unittest

ROOT = ${JSON.stringify(`${root}/`)}
HERE = os.path.dirname(os.path.abspath(__file__))
IN_TEST = "CRA_TRACED_TEST"
# Taken now, as a test may replace them.
open_file, dumps, getpid, realpath, environ = open, json.dumps, os.getpid, os.path.realpath, os.environ
own_paths, executed, importing, earlier, running = {}, {}, [], [], set()


def own_path(name):
    if name not in own_paths:
        real = "" if name.startswith("<") else realpath(name)
        is_own = real.startswith(ROOT) and not real.startswith(HERE) and "-packages" + os.sep not in real[len(ROOT):]
        own_paths[name] = is_own and real
    return own_paths[name]


def on_call(frame, event, argument):
    code = frame.f_code
    if importing:
        return None
    if code.co_name == "<module>" and code.co_filename[:1] != "<" and frame.f_globals.get("__name__") != "__main__":
        importing.append(code)
        return on_import
    return on_line if own_path(code.co_filename) else None


def on_import(frame, event, argument):
    if event == "return":
        del importing[:]
    return on_import


def on_line(frame, event, argument):
    if event == "line":
        executed.setdefault(frame.f_code.co_filename, set()).add(frame.f_lineno)
    return on_line


def start():
    earlier.append(sys.gettrace())
    environ[IN_TEST] = "1"
    threading.settrace(on_call)
    sys.settrace(on_call)


def stop():
    sys.settrace(earlier.pop())
    if not earlier:
        environ.pop(IN_TEST, None)
        # After each test, since a worker may end without running its exit handlers.
        save()


def save():
    found = {}
    for module in list(sys.modules.values()):
        name = vars(module).get("__file__") if type(module) is type(sys) else None
        if isinstance(name, str) and own_path(name):
            found[own_path(name)] = []
    for name in list(executed):
        found[own_path(name)] = [line for line in list(executed.pop(name)) if line]
    with open_file(os.path.join(HERE, "%d.jsonl" % getpid()), "a") as report:
        report.write(dumps(found) + "\\n")


def run_traced(self, *arguments, **options):
    start()
    try:
        return run_plainly(self, *arguments, **options)
    finally:
        stop()


def pytest_runtest_logstart(nodeid):
    running.add(nodeid)
    start()


def pytest_runtest_makereport(item, call):
    # Reporting a failure runs the project's code too, to print its values.
    if call.when == "call" or call.excinfo:
        pytest_runtest_logfinish(item.nodeid)


def pytest_runtest_logfinish(nodeid):
    if nodeid in running:
        running.remove(nodeid)
        stop()


run_plainly, unittest.TestCase.run = unittest.TestCase.run, run_traced
# A program that a test starts is part of that test.
if environ.get(IN_TEST):
    atexit.register(stop)
    start()
`;
}
