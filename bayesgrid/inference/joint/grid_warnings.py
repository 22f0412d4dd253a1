"""Say by how much a joint grid that the user chose cuts off or blurs the posterior."""

import numpy as np

from bayesgrid.inference.grid_warnings import BLURRED, CUT_OFF, Fit
from bayesgrid.inference.joint.marginal import UnevenMarginal
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.inference.joint.points import CENTRE
from bayesgrid.numerics.plane_mesh import Axis, Mesh
from bayesgrid.numerics.plane_peaks import hills_around, local_maxima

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
    fits = {
        name: Fit(grid.axes[k].values, grid.margins[k], UnevenMarginal(truth, k, 0))
        for k, name in enumerate(names)
        if truth and not grid.axes[k].listed
    }
    # Cutting off one parameter moves the other's mass too, which is no fault of the step.
    if any(fit.cut_off > CUT_OFF for fit in fits.values()):
        for fit in fits.values():
            fit.misplaced = 0
    sentences = [fit.describe(name) for name, fit in fits.items()]
    if not truth or (_is_ridge(grid) and (abs(truth.correlation()) > 0.9 or not any(sentences))):
        sentences.append(
            "The posterior is a ridge too thin for this grid: once {} is known, {} is fixed to "
            "within a step, so the grid's summaries may be far out. ".format(*names)
            + CENTRE
        )
    return " ".join(filter(None, sentences))


def _is_ridge(grid: Mesh) -> bool:
    """Whether, in a typical row and in a typical column, one point holds most of the mass."""
    if any(axis.listed for axis in grid.axes):
        return False
    return max(grid.mass.max(axis=k).sum() for k in (0, 1)) > 2 / 3
