"""The screening explorer's crowd against Bayes' rule in odds form."""

import itertools
import re

import pytest

import bayesgrid as bg

KINDS = ["true_positives", "false_positives", "false_negatives", "true_negatives"]


def test_every_person_is_drawn_once_in_view_and_the_counts_follow_the_rule():
    explorer = bg.explore.screening()
    for values in itertools.product([0.001, 0.01, 0.5], [0.5, 0.9, 1], [0.5, 0.91, 0.999, 1]):
        explorer.set(**dict(zip(explorer.values, values, strict=True)))
        prevalence, sensitivity, specificity = values
        against = (1 - prevalence) / prevalence * (1 - specificity) / sensitivity
        assert explorer.result["probability"] == pytest.approx(1 / (1 + against))
        ill, well = 1000 * prevalence, 1000 * (1 - prevalence)
        expected = [ill * sensitivity, well * (1 - specificity)]
        expected += [ill - expected[0], well - expected[1]]
        counts = [explorer.result[kind] for kind in KINDS]
        assert counts == pytest.approx(expected, abs=0.51)

        (panel,) = explorer.scene.panels
        crowds = panel.marks[:4]
        assert [len(crowd.x) for crowd in crowds] == counts
        places = {place for crowd in crowds for place in zip(crowd.x, crowd.y, strict=True)}
        assert len(places) == 1000
        assert all(panel.xlim[0] < x < panel.xlim[1] for x, _ in places)
        assert not re.search(r"\b(nan|inf)\b", bg.plot.to_svg(explorer.scene))


def test_it_opens_on_values_between_its_stops():
    explorer = bg.explore.screening(0.0004, 0.123, 0.9876)
    assert explorer.values == {"prevalence": 0.0004, "sensitivity": 0.123, "specificity": 0.9876}


@pytest.mark.parametrize(
    ("name", "value"),
    [("prevalence", 0), ("prevalence", 5), ("sensitivity", 90), ("specificity", "91%")],
)
def test_a_bad_share_is_named(name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        bg.explore.screening(**{name: value})
