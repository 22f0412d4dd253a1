"""A family written by the steps in CONTRIBUTING.md, with nothing optional."""

import math

import numpy as np
import pytest
from scipy import special, stats

import bayesgrid as bg
from bayesgrid.distributions.families import Family

pytestmark = pytest.mark.filterwarnings("error")
TRUE = stats.lognorm(0.8, scale=math.e)


class LogNormal(Family):
    """Its formulas give NaN below 0."""

    support = (0.0, math.inf)

    def __init__(self, mu, sigma):
        self.mu, self.sigma = mu, sigma

    def _arguments(self):
        return {"mu": self.mu, "sigma": self.sigma}

    def mean(self):
        return math.exp(self.mu + self.sigma**2 / 2)

    def std(self):
        return self.mean() * math.sqrt(math.expm1(self.sigma**2))

    def _logpdf(self, x):
        return stats.norm.logpdf(np.log(x), self.mu, self.sigma) - np.log(x)

    def _cdf(self, x):
        return special.ndtr((np.log(x) - self.mu) / self.sigma)

    def _sf(self, x):
        return special.ndtr((self.mu - np.log(x)) / self.sigma)

    def _quantile(self, p):
        return np.exp(self.mu + self.sigma * special.ndtri(p))


def test_it_is_kept_to_its_support():
    d = LogNormal(mu=1, sigma=0.8)
    assert (d.prob(above=-1), d.cdf(-1), d.sf(-1), d.pdf(-1), d.pdf(0)) == (1, 0, 1, 0, 0)
    assert d.prob(below=2) == pytest.approx(TRUE.cdf(2))
    assert bg.Mixture([d, bg.Normal(0, 1)], [1, 1]).cdf(-1) == pytest.approx(special.ndtr(-1) / 2)
    assert bg.Normal(0, 1).prob(above=d) == pytest.approx(TRUE.expect(stats.norm.sf))


def test_its_peak_is_found_without_corners():
    d = LogNormal(1, 0.8)
    assert d.mode() == pytest.approx(math.exp(1 - 0.8**2), rel=1e-5)
    low, high = d.hpdi(0.01)
    assert TRUE.pdf(low) == pytest.approx(TRUE.pdf(high), rel=1e-8)


def test_it_names_itself_and_its_arguments():
    assert repr(LogNormal(1, 0.8)) == "LogNormal(mu=1, sigma=0.8)"
    with pytest.raises(TypeError, match=r"takes mu and sigma, not sd\.$"):
        LogNormal(mu=1, sd=2)


def test_nan_is_never_a_probability():
    class Broken(LogNormal):
        def _cdf(self, x):
            return np.where(x > 1, super()._cdf(x), np.nan)

    with pytest.raises(bg.UndefinedError, match="NaN"):
        Broken(1, 0.8).prob(below=0.5)
