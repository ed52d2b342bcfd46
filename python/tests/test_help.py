"""`help()` shows the types as the source names them, and not what NumPy's aliases expand to."""

import inspect
import re

import osculate
import pytest


def calls(module):
    for name in module.__all__:
        member = getattr(module, name)
        if inspect.isfunction(member):
            yield member
        elif inspect.isclass(member):
            for own, method in inspect.getmembers(member, inspect.isfunction):
                if own == "__init__" or not own.startswith("_"):
                    yield method


@pytest.mark.parametrize(
    "module", [osculate, osculate.robot, osculate.cloth], ids=lambda module: module.__name__
)
def test_every_signature_is_short_and_names_no_private_module(module):
    signatures = {call.__qualname__: inspect.signature(call) for call in calls(module)}
    assert len(signatures) > 10
    for name, signature in signatures.items():
        assert not re.search(r"numpy\.|osculate\._|typing\.", str(signature)), name
        assert len(str(signature)) <= 70 + 40 * len(signature.parameters), name
