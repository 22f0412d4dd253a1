"""The comparison table keeps the two errors apart."""

import pytest

import bayesgrid as bg

PRIOR, DATA = bg.Triangle(0, 1, mode=2 / 3), bg.BinomialData(14, 17)
POST, GRID = bg.posterior(PRIOR, DATA), bg.grid(PRIOR, DATA)


@pytest.mark.parametrize(("source", "truth"), [(GRID, 0.5550017), (POST, 0.5571110)])
def test_sampling_error_is_measured_from_the_source(source, truth):
    draws = source.sample(10_000, seed=0)
    row = bg.compare(POST, GRID, draws, above=0.75).to_frame().loc["P(θ > 0.75)"]
    share = (draws.values > 0.75).mean()
    assert row["grid error"] == pytest.approx(0.5550017 - 0.5571110, abs=1e-7)
    assert row["sampling error"] == pytest.approx(share - truth, abs=1e-7)
    assert row["Monte Carlo SE"] == pytest.approx((share * (1 - share) / 10_000) ** 0.5)


def test_names_stay_text():
    table = bg.compare({"<script>x</script>": POST, "flat": bg.Beta(1, 1)})
    assert "<script>" not in table._repr_html_()
    assert list(table.to_frame()) == ["<script>x</script>", "flat"]


def test_repeats_get_a_column_each():
    assert bg.compare(POST, POST, POST).to_frame().shape[1] == 3


def test_only_the_true_posterior_gives_a_grid_error():
    assert list(bg.compare(PRIOR, GRID).to_frame()) == ["exact", "grid"]
