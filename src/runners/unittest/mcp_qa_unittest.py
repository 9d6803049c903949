"""Tells mcp-qa how unittest's tests went, and selects them."""

from __future__ import annotations

import copy
import json
import os
import sys
import unittest

# Bound now, since a test may patch the clock.
from time import perf_counter, time_ns
from typing import Any, Callable

# sitecustomize gives it.
FOLDER: str = globals()["FOLDER"]
PROCESS = os.getpid()
RUN = unittest.TextTestRunner.run


def read(name: str) -> Any:
    if not os.path.exists(os.path.join(FOLDER, name)):
        return None
    with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
        return json.load(file)


def names(test: unittest.TestCase) -> tuple[str, str]:
    """Its class and its own name, which may hold a dot if it was generated."""
    whole, own = test.id(), getattr(test, "_testMethodName", "")
    start, separator, end = whole.rpartition("." + own) if own else ("", "", "")
    return (start, own + end) if separator else whole.rpartition(".")[::2]


def shared_code(test: unittest.TestCase) -> str:
    """Libraries make the rows of a table into methods that all lead to one function."""
    method: Any = getattr(test, getattr(test, "_testMethodName", ""), None)
    while hasattr(method, "__wrapped__"):
        method = method.__wrapped__
    code = getattr(method, "__code__", None)
    return f"{names(test)[0]} {code.co_filename} {code.co_firstlineno}" if code else test.id()


def keep(suite: Any, is_wanted: Callable[[Any], bool]) -> list[unittest.TestCase]:
    """Removes the other tests from the suite and from those within it, and lists what is left."""
    if isinstance(suite, unittest.TestCase):
        return [suite] if is_wanted(suite) else []
    parts = [(part, keep(part, is_wanted)) for part in suite]
    # The second is Django's, for --parallel.
    for name in ("_tests", "subsuites"):
        if getattr(suite, name, None):
            setattr(suite, name, [part for part, tests in parts if tests])
    return [test for _, tests in parts for test in tests]


def arrange(suite: Any, selection: list[dict[str, Any]]) -> list[unittest.TestCase]:
    """Just the selected tests, in their order. Each execution needs an instance of its own."""
    known = {names(test): test for test in keep(suite, lambda _: True)}
    wanted = [(test["container"], test["names"][0]) for test in selection]
    return [copy.copy(known[name]) for name in wanted if name in known]


def coverage_files() -> list[str]:
    """What `coverage run` writes."""
    measurement = getattr(sys.modules.get("coverage"), "Coverage", None)
    current = measurement.current() if hasattr(measurement, "current") and measurement else None
    return [current.config.data_file] if current else []


class Follower:
    """Follows one run of a suite."""

    def __init__(self, tests: list[unittest.TestCase]) -> None:
        self.file = os.path.join(FOLDER, "results", f"{time_ns()}.notes")
        self.tests = [(test.id(), names(test), shared_code(test)) for test in tests]
        self.known = {test.id() for test in tests if type(test).__name__ != "_FailedTest"}
        self.results: dict[str, list[dict[str, Any]]] = {}
        self.errors: list[str] = []
        self.started = perf_counter()
        self.write({})

    def write(self, notes: dict[str, Any]) -> None:
        with open(self.file, "w", encoding="utf-8", errors="replace") as file:
            json.dump(notes, file, ensure_ascii=False)

    def watch(self, result: Any) -> Any:
        def wrap(name: str, note: Callable[..., None]) -> None:
            original = getattr(result, name)

            def both(*given: Any) -> Any:
                note(*given)
                return original(*given)

            setattr(result, name, both)

        def fail(test: Any, error: Any) -> None:
            if error is not None:
                message = f"{error[0].__name__}: {error[1]}"
                self.fail(test, message, result._exc_info_to_string(error, test))

        wrap("startTest", self.start)
        wrap("stopTest", lambda test: self.set(test, seconds=perf_counter() - self.started))
        wrap("addFailure", fail)
        wrap("addError", fail)
        wrap("addSubTest", lambda test, _, error: fail(test, error))
        wrap("addSkip", lambda test, reason: self.set(test, status="skipped", message=str(reason)))
        wrap("addExpectedFailure", lambda test, _: self.set(test, status="skipped"))
        wrap("addUnexpectedSuccess", lambda test: self.fail(test, "unexpected success", ""))
        return result

    def start(self, test: Any) -> None:
        self.results.setdefault(test.id(), []).append({"status": "passed"})
        self.started = perf_counter()

    def set(self, test: Any, **fields: object) -> None:
        result = self.results.get(test.id(), [{}])[-1]
        # The first failure stands.
        result.update({**fields, **result} if result.get("status") == "failed" else fields)

    def fail(self, test: Any, message: str, trace: str) -> None:
        if test.id() in self.known and test.id() in self.results:
            self.set(test, status="failed", message=message, trace=trace)
        elif not self.fail_unstarted(test.id(), message, trace):
            self.errors.append(f"{test.id()}: {message}")

    def fail_unstarted(self, fixture: str, message: str, trace: str) -> bool:
        """A failed `setUpClass (shop.Cart)` or `setUpModule` is put down to the tests behind it."""
        owner = fixture.partition(" (")[2][:-1] + "."
        unstarted = [each for each in self.known - set(self.results) if each.startswith(owner)]
        for each in unstarted if fixture.startswith("setUp") else []:
            self.results[each] = [{"status": "failed", "message": message, "trace": trace}]
        return fixture.startswith("setUp") and bool(unstarted)

    def end(self, result: Any, holds_back_code: bool) -> None:
        tests = []
        for test_id, (classname, name), code in self.tests:
            # A class or a module that is skipped says nothing of its tests.
            skip = None if result.shouldStop else {"status": "skipped"}
            results = self.results.get(test_id)
            noted: dict[str, Any] = {"classname": classname, "name": name}
            noted["result"] = results.pop(0) if results else skip
            noted["selector"] = {"container": classname, "names": [name], "shared_code": code}
            tests.append({**noted, "is_unreached": noted["result"] is None})
        held = holds_back_code and not self.errors and not result.wasSuccessful()
        if held:
            result.failures, result.errors, result.unexpectedSuccesses = [], [], []
        notes = {"ended": True, "tests": tests, "errors": self.errors, "held_back_code": held}
        self.write({**notes, "root": [".", "."], "own_files": coverage_files()})


def run(runner: Any, suite: Any) -> Any:
    """A run within a test, or within one of Django's workers, is left alone."""
    unittest.TextTestRunner.run = RUN  # type: ignore[method-assign]
    if os.getpid() != PROCESS:
        return RUN(runner, suite)
    selection, settings = read("selection.json"), read("settings.json")
    to_the_end = settings["to_the_end"]
    if settings["is_exact"]:
        tests = arrange(suite, selection)
        # With none selected, all are listed as skipped.
        follower = Follower(tests if selection else keep(suite, lambda _: True))
        suite = unittest.TestSuite(tests)
    else:
        wanted = {test["shared_code"] for test in selection or []}
        follower = Follower(keep(suite, lambda test: not selection or shared_code(test) in wanted))
    if to_the_end:
        runner.failfast = suite.failfast = False
    make_result = runner._makeResult
    runner._makeResult = lambda: follower.watch(make_result())
    result = RUN(runner, suite)
    follower.end(result, to_the_end)
    runner._makeResult = make_result
    unittest.TextTestRunner.run = run  # type: ignore[method-assign,assignment]
    return result


unittest.TextTestRunner.run = run  # type: ignore[method-assign,assignment]
# A Python that a test starts must not load this.
OTHERS = os.environ.pop("PYTHONPATH").partition(os.pathsep)[2]
os.environ.update({"PYTHONPATH": OTHERS} if OTHERS else {})
