"""Logs an execution, then fails or crashes as QA_FAIL and QA_CRASH ask."""

import os
import signal


def step(key):
    count = 1
    log = os.environ.get("QA_LOG")
    if log:
        with open(log, "a") as f:
            f.write(key + "\n")
        with open(log) as f:
            count = f.read().splitlines().count(key)
    if os.environ.get("QA_CRASH") == key and count == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    for item in os.environ.get("QA_FAIL", "").split(","):
        name, _, times = item.partition("=")
        if name == key and count <= int(times):
            raise AssertionError("planned failure")
