"""A log density of two variables, and the ways in which its integral can fail."""

import math
from typing import NamedTuple

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.plane_lines import LineFunction
from bayesgrid.numerics.plane_peaks import Peaks, PlaneFunction, find_peaks
from bayesgrid.numerics.plane_variable import Variable


class IntegralError(ValueError):
    """The density cannot be integrated."""


class InfiniteMassError(IntegralError):
    """The mass has no limit as the variable `axis` approaches `end`."""

    def __init__(self, axis: int, end: float) -> None:
        self.axis, self.end = axis, end


class TooRoughError(IntegralError):
    """The polynomials do not converge."""


class TooNarrowError(IntegralError):
    """Floating-point numbers cannot resolve the variable `axis` near `place`."""

    def __init__(self, axis: int, place: float) -> None:
        self.axis, self.place = axis, place


class MissedMassError(IntegralError):
    """The two orders of integration disagree, by this `share` of the mass."""

    def __init__(self, share: float) -> None:
        self.share = share


class Plane(NamedTuple):
    """A log density, and its two variables."""

    log_density: PlaneFunction
    variables: tuple[Variable, ...]

    def height(self, u: Array, v: Array) -> Array:
        """The log density on the free scales, and -inf beyond their limits."""
        first, second = self.variables
        a, b = np.clip(u, *first.limits), np.clip(v, *second.limits)
        logs = self.log_density(first.value(a), second.value(b))
        return np.where(
            (a == u) & (b == v), logs + first.log_slope(a) + second.log_slope(b), -np.inf
        )

    def along(self, k: int, held: Array) -> LineFunction:
        """The height along lines, on each of which variable `k` is held at one of `held`."""
        return lambda line, v: self.height(*(held[line], v)[:: -1 if k else 1])

    def peaks(self) -> Peaks:
        """Find the peaks of `height`.

        A variable with two ends is searched on its own scale, since a logit would bend a ridge.
        """
        first, second = variables = self.variables
        is_plain = [math.isfinite(each.high - each.low) for each in variables]

        def height(a: Array, b: Array) -> Array:
            u, v = first.free(a) if is_plain[0] else a, second.free(b) if is_plain[1] else b
            return self.height(np.fmax(u, -np.inf), np.fmax(v, -np.inf))

        points = [v.points if is_plain[k] else v.free(v.points) for k, v in enumerate(variables)]
        found = find_peaks(height, *points) or find_peaks(height, *map(_denser, points))
        if found is None:
            raise NoMassError
        for k in np.flatnonzero(is_plain):
            found.places[:, k] = variables[k].free(found.places[:, k])
            slopes = np.exp(variables[k].log_slope(found.places[:, k]))
            found.widths[:, k] = np.minimum(found.widths[:, k] / slopes, 4)
        return found


def _denser(u: Array) -> Array:
    """Three more points between each two, and some beyond the ends."""
    between = np.interp(np.arange(4 * u.size - 3) / 4, np.arange(u.size), u)
    beyond = np.ptp(u) * np.array([0.01, 1, 100, 1e4])
    return np.unique(np.concatenate([u[0] - beyond, between, u[-1] + beyond]))
