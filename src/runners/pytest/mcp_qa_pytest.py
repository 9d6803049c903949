"""A pytest plugin that tells mcp-qa how the session went, and selects its tests."""

from __future__ import annotations

import copy
import json
import os
import sys
import uuid
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
from _pytest.junitxml import LogXML

# The finder gives it.
FOLDER = Path(globals()["FOLDER"])
SETTINGS = json.loads((FOLDER / "settings.json").read_text(encoding="utf-8"))
SELECTION = FOLDER / "selection.json"
# The options of pytest and its common plugins that name a report.
REPORT_OPTIONS = (
    "xmlpath",
    "htmlpath",
    "json_report_file",
    "report_log",
    "ctrf",
    "allure_report_dir",
    "basetemp",
)
IDLE_OPTIONS = ("version", "help", "markers", "collectonly", "showfixtures", "setuponly")
# With these, the cache that the first attempt wrote would change what a rerun runs.
CACHE_OPTIONS = ("lf", "failedfirst", "newfirst", "stepwise", "stepwise_skip", "stepwise_reset")


def coverage_files(config: pytest.Config) -> list[str]:
    """The files that `coverage run -m pytest` and pytest-cov write."""
    measurement = getattr(sys.modules.get("coverage"), "Coverage", None)
    current = measurement.current() if measurement and hasattr(measurement, "current") else None
    settings = ("data_file", "xml_output", "html_dir", "json_output", "lcov_output")
    files = [getattr(current.config, name, None) for name in settings] if current else [".coverage"]
    reports = getattr(config.option, "cov_report", None)
    files.extend(reports.values() if isinstance(reports, dict) else [])
    return [file for file in files if isinstance(file, str) and file != "skip-covered"]


def function_of(node_id: str) -> str:
    """The id without its parameters. A file's path may hold a bracket too."""
    file, separator, inside = node_id.partition("::")
    return file + separator + inside.partition("[")[0]


def suite_name(config: pytest.Config) -> str:
    has_setting = config.pluginmanager.has_plugin("junitxml")
    return str(config.getini("junit_suite_name")) if has_setting else "pytest"


def arguments_without_tests(config: pytest.Config) -> list[str] | None:
    """Those to which node ids can be added, so that just these tests run, in their order."""
    words = list(reversed(config.invocation_params.args))
    if getattr(config, "rootpath", None) != Path.cwd():
        return None
    # With --help, pytest stops reading its arguments before it has the paths.
    for path in getattr(config.option, "file_or_dir", None) or []:
        if path not in words:
            return None
        words.remove(path)
    words.reverse()
    words.extend(["--no-cov"] if getattr(config.option, "cov_source", None) else [])
    words.extend(["-n0"] if getattr(config.option, "numprocesses", None) is not None else [])
    words.extend(["-pno:randomly"] if hasattr(config.option, "randomly_seed") else [])
    return None if getattr(config.option, "random_order_enabled", None) else words


def read_selection() -> list[dict[str, Any]]:
    return list(json.loads(SELECTION.read_text(encoding="utf-8")))


def second_execution(item: Any) -> Any:
    """An item that shares the fixtures of its class and its module with this one, and no more."""
    again = copy.copy(item)
    again.user_properties, again._report_sections = [], []
    for store in {"stash", "_store"} & set(vars(again)):
        setattr(again, store, type(getattr(again, store))())
    for name in ("_obj", "_instance") if again.cls else ():
        vars(again).pop(name, None)
    again._initrequest()
    return again


def arrange(items: list[pytest.Item], wanted: list[str]) -> list[pytest.Item]:
    """Just the items with these node ids. With none, all are listed as skipped."""
    if not wanted:
        for item in items:
            item.add_marker(pytest.mark.skip, append=False)
        return items
    by_id = {item.nodeid: item for item in items}
    arranged, seen = [], set()
    for node_id in wanted:
        function = function_of(node_id)
        # A parameter's id may differ in each process.
        found = [by_id[node_id]] if node_id in by_id else []
        for item in found or [each for each in items if function_of(each.nodeid) == function]:
            if item.nodeid not in seen:
                arranged.append(item)
            elif found and isinstance(item, pytest.Function):
                arranged.append(second_execution(item))
            seen.add(item.nodeid)
    return arranged


class OwnReport(LogXML):
    """pytest's JUnit report. With --junitxml, fixtures such as record_property would warn of it."""

    def pytest_terminal_summary(self, *_: object) -> None:
        """Its path would mean nothing to the reader."""


class Session:
    """Follows one session, in the process that reports on it."""

    def __init__(self, config: pytest.Config) -> None:
        self.name = FOLDER / "results" / uuid.uuid4().hex
        self.prefix = getattr(config.option, "junitprefix", None)
        # A dict, since a set would lose their order.
        self.selected: dict[str, None] = {}
        self.finished: set[str] = set()
        # Those that the session still counts among its failures.
        self.failed_reports = 0
        reports = (getattr(config.option, option, None) for option in REPORT_OPTIONS)
        files = [os.path.expandvars(file) for file in reports if isinstance(file, str)]
        files.extend(coverage_files(config))
        own_files = [os.path.abspath(os.path.expanduser(file)) for file in files]
        self.notes: dict[str, Any] = {"own_files": own_files, "errors": []}
        # The user's own report may be shared with a pytest that runs beside this one.
        report = OwnReport(str(self.name.with_suffix(".xml")), self.prefix, suite_name(config))
        report.family = "xunit2"
        config.pluginmanager.register(report, "mcp-qa-report")
        self.notes["root"] = [str(getattr(config, "rootpath", "")), "."]
        self.notes["arguments_without_tests"] = arguments_without_tests(config)
        self.write_notes()

    def write_notes(self) -> None:
        text = json.dumps(self.notes, ensure_ascii=False)
        self.name.with_suffix(".notes").write_text(text, encoding="utf-8", errors="replace")

    def describe(self, node_id: str) -> dict[str, Any]:
        """With the classname and the name that pytest's JUnit report gives the test."""
        address, bracket, parameters = node_id.partition("[")
        file, *inside = address.split("::")
        module = (file[: -len(".py")] if file.endswith(".py") else file).replace("/", ".")
        parts = [self.prefix, module, *inside] if self.prefix else [module, *inside]
        return {
            "classname": ".".join(parts[:-1]),
            "name": parts[-1] + bracket + parameters,
            "selector": {
                "container": file,
                "names": [node_id],
                "shared_code": function_of(node_id),
            },
            "is_unreached": node_id not in self.finished,
        }

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.selected.update(dict.fromkeys(item.nodeid for item in session.items))

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self.selected.update(dict.fromkeys(ids))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Counts when the session does: a later plugin may change the report's outcome."""
        self.selected.setdefault(report.nodeid)
        # xdist reports a test that killed its worker in a phase of its own.
        if report.when not in ("setup", "call"):
            self.finished.add(report.nodeid)
        if report.failed and not hasattr(report, "wasxfail"):
            self.failed_reports += 1
            if report.when == "teardown":
                # A shared fixture's teardown is put down to whichever test happens to be last.
                self.notes["left_out"] = "a teardown failed, which any test may have caused"

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        """Takes the failed tests off the session, so that later checks run as if it were green.

        It is the innermost wrapper, since the others hold such checks too.
        """
        outcome = yield
        if not (SETTINGS["to_the_end"] and self.failed_reports):
            return
        if outcome.excinfo:
            self.notes["left_out"] = "pytest stopped early"
            return
        session.testsfailed = max(session.testsfailed - self.failed_reports, 0)
        self.failed_reports = 0
        self.notes["held_back_code"] = True
        # After a green session, pytest would remove the folders that it kept of the failed tests.
        folders = getattr(session.config, "_tmp_path_factory", None)
        if folders and getattr(folders, "_retention_policy", None) == "failed":
            folders._retention_policy = "all"

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        self.session, self.status = session, session.exitstatus
        yield

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self) -> None:
        if not hasattr(self, "session"):
            return
        is_usual = self.status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        if self.session.testsfailed > self.failed_reports:
            self.notes["errors"].append(
                "a coverage threshold, a collection error or a plugin's check"
            )
        # --stepwise asks the session to stop, which is no error.
        elif self.failed_reports and not is_usual and not self.session.shouldstop:
            self.notes["errors"].append(f"pytest ended with status {int(self.status)}")
        self.notes.update(ended=True, tests=[self.describe(test) for test in self.selected])
        self.write_notes()


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, None]:
    """Notes a pytest that was not asked to execute tests, wherever that option came from."""
    if SETTINGS["is_exact"] and getattr(config.option, "numprocesses", None):
        vars(config.option).update(numprocesses=0, dist="no", tx=[])
    outcome = yield
    is_idle = any(getattr(config.option, option, None) for option in IDLE_OPTIONS)
    if is_idle and not outcome.excinfo and outcome.get_result() == 0:
        for file in (FOLDER / "results").iterdir():
            file.unlink()
        (FOLDER / "results" / "idle.notes").write_text('{"ended": true, "is_idle": true}')


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    """Sets pytest-cov's options, which it reads in this hook."""
    options = early_config.known_args_namespace
    if SELECTION.exists():
        # A few tests would miss the threshold, and overwrite the coverage of all.
        options.cov_source = []
    elif SETTINGS["to_the_end"]:
        options.no_cov_on_fail = False
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if SETTINGS["to_the_end"]:
        config.option.maxfail = 0
    if SETTINGS["is_exact"]:
        config.option.continue_on_collection_errors = True
    if SETTINGS["is_rerun"]:
        vars(config.option).update(dict.fromkeys(CACHE_OPTIONS, False))
    if SETTINGS["random_seed"] is not None and hasattr(config.option, "randomly_seed"):
        config.option.randomly_seed = SETTINGS["random_seed"]
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Session(config), "mcp-qa-session")


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """xdist's workers have started. A pytest that a test starts must not load this plugin."""
    plugins = os.environ.pop("PYTEST_PLUGINS", "").split(",")
    others = [plugin for plugin in plugins if plugin and plugin != __name__]
    if others:
        os.environ["PYTEST_PLUGINS"] = ",".join(others)
    if SETTINGS["is_exact"]:
        # Importing another file may be what makes a test fail.
        root = Path(getattr(session.config, "rootpath", "."))
        files = dict.fromkeys(root / test["container"] for test in read_selection())
        if files and all(file.is_file() for file in files):
            session.config.args = [str(file) for file in files]


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(
    config: pytest.Config, items: list[pytest.Item]
) -> Generator[None, None, None]:
    """Selects last of all, after any plugin that deals tests out to shards or renames them."""
    yield
    if SETTINGS["is_exact"]:
        items[:] = arrange(items, [test["names"][0] for test in read_selection()])
    elif SELECTION.exists():
        places = {test["names"][0]: place for place, test in enumerate(read_selection())}
        # A parameter's id may be its position, or differ in each process.
        functions = {function_of(node_id): place for node_id, place in places.items()}
        others = [item for item in items if function_of(item.nodeid) not in functions]
        config.hook.pytest_deselected(items=others)
        items[:] = [item for item in items if function_of(item.nodeid) in functions]
        items.sort(key=lambda item: places.get(item.nodeid, functions[function_of(item.nodeid)]))
