"""Say by how much a joint grid that the user chose cuts off or blurs the posterior."""

from typing import Any

from bayesgrid.inference.grid_warnings import CUT_OFF, Fit
from bayesgrid.inference.joint.exact import ExactJoint
from bayesgrid.numerics.plane_mesh import Mesh

RIDGE = (
    "The posterior is a ridge too thin for the grid: once {} is known, {} is fixed to within a "
    "step. Use bg.posterior, which follows a ridge. Or, if the model has an intercept and a slope, "
    "centre the predictor, as in a + b * (x - x.mean())."
)


def complaint(grid: Mesh, truth: ExactJoint) -> str:
    """Say what is wrong with the grid; empty if nothing is."""
    marginals: list[Any] = truth._marginals
    fits = {
        name: Fit(grid.axes[k].values, grid.margins[k], marginals[k])
        for k, name in enumerate(truth.parameters)
        if not grid.axes[k].listed
    }
    # Cutting off one parameter moves the other's mass too, which is no fault of the step.
    if any(fit.cut_off > CUT_OFF for fit in fits.values()):
        for fit in fits.values():
            fit.misplaced = 0
    sentences = [fit.describe(name) for name, fit in fits.items()]
    # A grid that is merely coarse also has each row's mass on one point.
    if grid.is_ridge(share=2 / 3) and (not any(sentences) or abs(truth._correlation()) > 0.9):
        sentences.append(RIDGE.format(*truth.parameters))
    return " ".join(filter(None, sentences))
