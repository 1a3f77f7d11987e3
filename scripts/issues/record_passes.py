"""Runs `-m pytest ARGS` or `SCRIPT ARGS`, and writes the tests that passed to the file that $PASSES_FILE names.

It writes nothing if they take more than $MAX_SECONDS of processor time.
The benchmark judges by this, not by cra's own reading of a runner's output.
"""
import json
import os
import runpy
import sys
import threading
import unittest
from time import sleep

passed = set()


class PytestRecorder:
    def pytest_runtest_logreport(self, report):
        if report.when == "call" and report.passed:
            passed.add(report.nodeid)
        elif report.failed:
            passed.discard(report.nodeid)


def processor_seconds(times=os.times):
    return sum(times()[:4])


def end_after(seconds):
    """Unlike `ulimit -t`, this counts the processes that the tests start."""
    while processor_seconds() < seconds:
        sleep(0.5)
    os._exit(1)


def run(script, *arguments):
    if script == "-m":
        sys.path[0] = os.getcwd()
        import pytest

        pytest.main([*arguments[1:], "--tb=line", "--continue-on-collection-errors"], plugins=[PytestRecorder()])
    else:
        unittest.TestResult.addSuccess = lambda result, test: passed.add(test.id())
        sys.argv = [script, *arguments]
        sys.path[0] = os.path.dirname(os.path.abspath(script))
        runpy.run_path(os.path.abspath(script), run_name="__main__")


if __name__ == "__main__":
    destination = os.environ.pop("PASSES_FILE")
    threading.Thread(target=end_after, args=[float(os.environ.pop("MAX_SECONDS"))], daemon=True).start()
    try:
        run(*sys.argv[1:])
    finally:
        with open(destination, "w") as file:
            json.dump({"passed": sorted(passed), "seconds": processor_seconds()}, file)
