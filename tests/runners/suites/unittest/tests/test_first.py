import unittest

from qa import step


class First(unittest.TestCase):
    def test_steady(self):
        step("steady")

    def test_flaky(self):
        step("flaky")

    def test_flaky_too(self):
        step("steady_too")


# As libraries that generate tests do: `def` cannot give such a name.
setattr(
    First,
    "test_awkward a+b (c) [d] {e} *? ^$ | \\ / \"q\" 'r' ; & # , café",
    lambda self: step("awkward"),
)
