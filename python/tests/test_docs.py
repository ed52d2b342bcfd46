import doctest
import re
from pathlib import Path

import osculate


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search("```python\n(.*?)```", manual, re.DOTALL)[1], names)  # noqa: S102
    assert names["colliding"][0] and not names["colliding"][-1] and names["contact"].time < 0.5


def test_the_packages_example_runs():
    assert doctest.testmod(osculate) == (0, 3)
