import gc
import pkgutil
import re
from importlib import import_module

import skillctl
from skillctl._core import lazy


def test_a_lazy_pattern_acts_as_a_compiled_one():
    pattern = lazy.pattern("a(b)", re.IGNORECASE)
    assert [pattern.findall("AB ab"), pattern.findall("ab"), pattern.groups] == [["B", "b"], ["b"], 1]


def test_every_lazy_pattern_compiles():
    for module in pkgutil.walk_packages(skillctl.__path__, "skillctl."):
        if module.name != "skillctl.__main__":
            import_module(module.name)
    patterns = [each for each in gc.get_objects() if type(each) is lazy._Pattern]
    assert patterns
    assert all(each.pattern for each in patterns)
