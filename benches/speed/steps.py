"""The body of each test in the benchmark of the time to a verdict."""

import time
from pathlib import Path


def step(number: int) -> None:
    """The plan names a test, how many more times it fails, and how long each test takes."""
    test, failures, seconds = Path("plan").read_text().split()
    time.sleep(float(seconds))
    if int(test) == number and int(failures) > 0:
        Path("plan").write_text(f"{test} {int(failures) - 1} {seconds}")
        raise TimeoutError("no answer")
