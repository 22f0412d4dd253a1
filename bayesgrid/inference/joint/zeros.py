"""Refuse a joint posterior that zeros have cut into, unless they are true zeros of the model."""

import numpy as np

from bayesgrid.inference.joint.model import JointModel
from bayesgrid.numerics.plane_mesh import Mesh


def check_zeros(model: JointModel, mesh: Mesh) -> None:
    """Ask the data about the points of the table that the priors allow."""
    if mesh.logs.min() > -np.inf:
        return
    theta = np.meshgrid(*(axis.values for axis in mesh.axes), indexing="ij")
    allowed = model.log_prior(*theta) > -np.inf
    order = [model.position(name) for name in model.data.parameters]
    priors = [model.priors[k] for k in order]
    model.data.check(priors, [theta[k][allowed] for k in order], mesh.logs[allowed])
