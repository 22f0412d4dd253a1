"""The details of laying a grid: the prior's height at awkward points, and products that fail."""

import math

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous
from bayesgrid.models import Data
from bayesgrid.numerics.find_mass import NoMassError


def log_prior(prior: Continuous, theta: Array, averaged: bool) -> Array:
    """Return the log of the prior's height at each point.

    Its average over the point's cell stands in where it is infinite and, if `averaged`, at
    the ends of the prior's range and beside its jumps.
    """
    logs, step = prior.log_weight(theta), (theta[-1] - theta[0]) / (theta.size - 1)
    infinite = np.flatnonzero(logs == np.inf)
    if averaged:
        means = np.full(theta.size, -np.inf)
        for offset in (np.arange(32) - 15.5) / 32:
            means = np.logaddexp(means, prior.log_weight(theta + offset * step) - math.log(32))
        logs = np.where(np.abs(means - logs) > 0.01, means, logs)
    for index in infinite:
        cell = theta[index] + np.array([-step, step]) / 2
        beside = prior.log_weight(cell)
        logs[index] = beside.max()
        if prior.is_proper:
            scale = logs[index] - prior.logpdf(cell[beside.argmax()])
            logs[index] = scale + np.log(prior.prob(above=cell[0], below=cell[1]) / step)
    return logs


def check(prior: Continuous, data: Data, theta: Array, log_prior: Array, logs: Array) -> None:
    """Refuse the `logs` of prior × likelihood unless they can be trusted and normalised."""
    allowed = log_prior > -np.inf
    data.check([prior], [theta[allowed]], logs[allowed])
    top = logs.max()
    if top == np.inf:
        raise ValueError(
            f"The likelihood is infinite at the grid point {theta[logs.argmax()]:g}. "
            "Choose bounds= that leave it out."
        )
    if top == -np.inf:
        raise NoMassError(
            f"Prior × likelihood is zero at all {theta.size:,} grid points from "
            f"{theta[0]:g} to {theta[-1]:g}. Use other bounds or more points."
        )
