"""Refuse a joint posterior that zeros have cut into, unless they are true zeros of the model."""

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.inference.rounding import USE_LOGS
from bayesgrid.models import Likelihood
from bayesgrid.numerics.edges import edges_with_mass, ends_in_rounding
from bayesgrid.numerics.plane_mesh import Mesh
from bayesgrid.numerics.search import Function


def check_zeros(model: JointModel, mesh: Mesh) -> None:
    """For each parameter, examine the line of the table that is highest just before a zero."""
    zero = mesh.logs == -np.inf
    if not zero.any():
        return
    if isinstance(model.data, Likelihood) and not model.data.log:
        _check_sign(model, model.data, mesh)
    for k, axis in enumerate(mesh.axes):
        logs, zeros = (mesh.logs.T, zero.T) if k else (mesh.logs, zero)
        # The table's own ends are zero wherever a prior ends, so they are left out.
        beside = np.where(zeros[1:-2] != zeros[2:-1], np.fmax(logs[1:-2], logs[2:-1]), -np.inf)
        if not axis.listed and beside.max(initial=-np.inf) > logs.max() - 25:
            rivals = beside.max(axis=0) > beside.max() - 1
            line = np.where(rivals, logs.max(axis=0), -np.inf).argmax()
            _check_line(model, k, axis.values, logs[:, line], mesh.axes[1 - k].values[line])


def _check_line(model: JointModel, k: int, values: Array, logs: Array, other: float) -> None:
    def along(x: Array) -> Array:
        return model.log_product(*(x, np.full_like(x, other))[:: -1 if k else 1])

    for edge, inside, outside in edges_with_mass(along, values, logs):
        if _overflows(along, outside) or ends_in_rounding(along, edge, inside - outside):
            raise ValueError(
                f"Beyond {model.names[k]} = {edge:.4g}, where the posterior is still high, prior × "
                f"likelihood comes out as zero only through rounding or overflow. {USE_LOGS}"
            )


def _overflows(function: Function, x: float) -> bool:
    faults = []
    with np.errstate(over="call", call=lambda *fault: faults.append(fault)):
        function(np.array([x]))
    return bool(faults)


def _check_sign(model: JointModel, data: Likelihood, mesh: Mesh) -> None:
    """Refuse a negative likelihood, which is usually a log given without log=True."""
    x, y = np.meshgrid(*(axis.values for axis in mesh.axes), indexing="ij")
    suspect = (mesh.logs == -np.inf) & (model.log_prior(x, y) > -np.inf)
    every = 1 + suspect.sum() // 500
    named = dict(zip(model.names, (x[suspect][::every], y[suspect][::every]), strict=True))
    theta = [named[name] for name in data.parameters]
    data._check_sign(data._function.at_each(*theta), np.transpose(theta).tolist())
