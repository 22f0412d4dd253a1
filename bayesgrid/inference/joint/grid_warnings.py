"""Say by how much a joint grid that the user chose cuts off or blurs the posterior."""

import numpy as np

from bayesgrid.inference.grid_warnings import BLURRED
from bayesgrid.inference.joint.marginal import UnevenMarginal
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.inference.joint.points import CENTRE
from bayesgrid.numerics.plane_mesh import Axis, Mesh
from bayesgrid.numerics.plane_peaks import hills_around, local_maxima
from bayesgrid.text.formatting import format_argument

_OUTWARD = np.append([1, 3, 6, 12, 24, 48], 100 * 8.0 ** np.arange(9)) / 200


def plainly_fits(model: JointModel, grid: Mesh) -> bool:
    """A quick sufficient test, which spares most grids the search for the true posterior.

    The grid must be smooth, and a coarse mesh in and around it must find nothing that it lacks.
    """
    if _is_ridge(grid):
        return False
    probes, within, beside = [], [], []
    for axis, mass, variable in zip(grid.axes, grid.margins, model.variables(), strict=True):
        x = axis.values
        if not axis.listed:
            if mass.max() > BLURRED or np.abs(np.diff(mass, 2)).max(initial=0) > mass.max() / 4:
                return False
            outward = (x[-1] - x[0]) * _OUTWARD
            own = np.append(x[:: 1 + x.size // 12], x[-1])
            x = np.unique(np.concatenate([own, x[0] - outward, x[-1] + outward, variable.points]))
            x = x[(x >= variable.low) & (x <= variable.high)]
        probes.append(axis if axis.listed else Axis.uneven(x))
        within.append((x >= axis.values[0]) & (x <= axis.values[-1]))
        beside.append(axis.values.searchsorted(x).clip(0, axis.values.size - 1))
    logs, inside = Mesh.of(model.log_product, tuple(probes)).logs, np.outer(*within)
    # In units of probability, to compare with the grid's own.
    scale = grid.mass.max() / (grid.axes[0].widths[0] * grid.axes[1].widths[0])
    beyond = np.exp(logs - grid.logs.max()) * scale * np.outer(probes[0].widths, probes[1].widths)
    around = [grid.logs[np.ix_(beside[0] - i, beside[1] - j)] for i in (0, 1) for j in (0, 1)]
    spikes = (logs > np.max(around, axis=0) + 0.5) & (beyond > 1e-6)
    other_peaks = local_maxima(logs) & (logs > grid.logs.max() - 1000)
    if not beyond[~inside].sum() < 3e-4 or np.where(inside, spikes, other_peaks).any():
        return False
    stds = [grid.moments(k)[1] for k in (0, 1)]
    return not hills_around(model.log_product, grid.top()[None], np.array([stds])).size


def complaint(names: tuple[str, ...], grid: Mesh, truth: Mesh | None) -> str:
    """Say what is wrong with the grid; empty if nothing is. A thin ridge has no `truth`."""
    cuts, blurs = [], []
    for k, name in enumerate(names):
        if truth and not grid.axes[k].listed:
            cut, heavy, misplaced = _faults(name, grid, k, UnevenMarginal(truth, k, 0))
            cuts.append(cut)
            blurs.append((heavy, misplaced))
    # Cutting off one parameter moves the other's mass too, which is no fault of the step.
    sentences = [*cuts, *(heavy or ("" if any(cuts) else moved) for heavy, moved in blurs)]
    if not truth or (_is_ridge(grid) and (abs(truth.correlation()) > 0.9 or not any(sentences))):
        sentences.append(
            "The posterior is a ridge too thin for this grid: once {} is known, {} is fixed to "
            "within a step, so the grid's summaries may be far out. ".format(*names)
            + CENTRE
        )
    return " ".join(filter(None, sentences))


def _faults(name: str, grid: Mesh, k: int, truth: UnevenMarginal) -> tuple[str, str, str]:
    """A sentence, or none, for each fault: mass cut off, too much on one value, or misplaced."""
    values, mass = grid.axes[k].values, grid.margins[k]
    step, below = values[1] - values[0], truth.cdf(values)
    # A grid that stops half a step short of a true edge still stands for all of it.
    at_edge = np.abs(values[[0, -1]] - truth.support) <= 0.501 * step
    first, last = np.where(at_edge, [0, 1], below[[0, -1]])
    cut_off = 1 - last + first
    # Quantiles are right to a step if the grid's CDF at each point lies between the true CDF
    # there and at the next point.
    shown = np.cumsum(mass)[:-1]
    misplaced = max(np.max(below[:-1] - shown), np.max(shown - below[1:]))
    low, high = map(format_argument, values[[0, -1]])
    coarse, mend = f"The grid for {name} is too coarse:", "Use more points or narrower bounds."
    return (
        f"The grid for {name}, from {low} to {high}, cuts off {cut_off:.1%} of the posterior. "
        "Widen bounds=, or leave it out."
        if cut_off > 1e-3
        else "",
        f"{coarse} with a step of {step:.3g}, one value holds {mass.max():.1%} of the mass, while "
        f"the middle half of the true posterior is {truth.eti(0.5).width:.3g} wide. {mend}"
        if mass.max() > BLURRED and cut_off < 0.999
        else "",
        f"{coarse} a step of {step:.3g} blurs a narrow feature, and misplaces {misplaced:.1%} of "
        f"the mass. {mend}"
        if misplaced > 0.01
        else "",
    )


def _is_ridge(grid: Mesh) -> bool:
    """Whether, in a typical row and in a typical column, one point holds most of the mass."""
    if any(axis.listed for axis in grid.axes):
        return False
    return max(grid.mass.max(axis=k).sum() for k in (0, 1)) > 2 / 3
