"""Starts a hook whose code has no file, so that no report of coverage lists it or looks for it."""

import os
import sys

FOLDER = os.path.dirname(__file__)
SEED = os.environ.pop("MCP_QA_RANDOM_SEED", None)

# Ahead of all the user's code, so that a seed of its own still wins.
if SEED:
    import contextlib
    import random

    random.seed(int(SEED))
    with contextlib.suppress(ImportError):
        __import__("numpy.random").random.seed(int(SEED))

with open(os.path.join(FOLDER, "start.py"), encoding="utf-8") as file:
    exec(compile(file.read(), "<mcp-qa>", "exec"), {"__name__": "mcp_qa", "FOLDER": FOLDER})

# Python loads only one module of this name, so this loads the user's own. None is no error.
sys.path[:] = [path for path in sys.path if os.path.abspath(path) != FOLDER]
del sys.modules[__name__]
__import__(__name__)
