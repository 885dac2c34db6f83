"""Whole sites with an arbiter, a single node or two IP families."""

import pytest

from tests.rules import shape_rules as shapes


@pytest.mark.parametrize("name", shapes.HEALTHY)
def test_healthy_shape_raises_no_alarm(check, name):
    run = check(shapes.HEALTHY[name])
    assert run.ids("fail", "warn") == set(), run.output
