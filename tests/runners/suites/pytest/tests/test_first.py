import pytest
from qa import step


def test_steady():
    step("steady")


def test_flaky():
    step("flaky")


def test_flaky_too():
    step("steady_too")


@pytest.mark.parametrize("name", ["a+b (c) [d] {e} *? ^$ | \\ / \"q\" 'r' ; & # , café"])
def test_awkward(name):
    step("awkward")
