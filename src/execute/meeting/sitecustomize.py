"""Python loads this ahead of every program of the command. A runner is handed to a stand-in."""

from __future__ import annotations

import os
import sys

FOLDER = os.path.dirname(__file__)
COVERAGE = ("coverage", "coverage3", "python3-coverage")
# These choose the variables of their commands, and would drop this hook.
ENVIRONMENT_MANAGERS = ("tox", "nox")


def command_line() -> list[str]:
    """With the interpreter's own flags. Before Python 3.10, only Linux tells them."""
    if hasattr(sys, "orig_argv"):
        return list(sys.orig_argv)
    if not os.path.exists("/proc/self/cmdline"):
        return []
    with open("/proc/self/cmdline", "rb") as file:
        return [os.fsdecode(word) for word in file.read().split(b"\0")[:-1]]


def name_of(word: str) -> str:
    """Of a script, or of a module, which may be joined to its flag."""
    name = word.partition("m")[2] if word.startswith("-") else os.path.basename(word)
    return name[: -len(".exe")] if name.endswith(".exe") else name


def find_runner(words: list[str], start: int, runners: list[str]) -> int | None:
    """The index of the word that names a runner. That of the script or the module is `start`."""
    if name_of(words[start]) in runners:
        return start
    if name_of(words[start]) in COVERAGE and words[start + 1 : start + 2] == ["run"]:
        for index in range(start + 2, len(words)):
            is_module = "-m" in words[start + 2 : index] or "--module" in words[start + 2 : index]
            is_program = is_module or os.path.isfile(words[index])
            if is_program and name_of(words[index]) in runners:
                return index
            if (is_module or words[index].endswith(".py")) and not words[index].startswith("-"):
                break
    return None


def keep_hook(event: str, arguments: tuple[object, ...]) -> None:
    variables = arguments[3] if event == "subprocess.Popen" else None
    if isinstance(variables, dict):
        others = [path for path in variables.get("PYTHONPATH", "").split(os.pathsep) if path]
        if others[:1] != [FOLDER]:
            variables["PYTHONPATH"] = os.pathsep.join([FOLDER, *others])


def meet() -> None:
    words, arguments = command_line(), getattr(sys, "argv", [""])
    if not words or arguments[0] in ("", "-", "-c"):
        return
    with open(os.path.join(FOLDER, "settings.txt"), encoding="utf-8") as file:
        runners, *stand_in = file.read().split("\n")
    start = len(words) - len(arguments)
    index = find_runner(words, start, runners.split())
    if index is not None:
        command = [*stand_in, name_of(words[index]), str(index + 1), sys.executable, *words[1:]]
        if os.name != "nt":
            os.execv(command[0], command)
        import subprocess

        os._exit(subprocess.call(command))
    elif name_of(words[start]) in ENVIRONMENT_MANAGERS:
        sys.addaudithook(keep_hook)


meet()
# Python loads only one module of this name, so this loads the user's own. None is no error.
sys.path[:] = [path for path in sys.path if os.path.abspath(path) != FOLDER]
del sys.modules[__name__]
__import__(__name__)
