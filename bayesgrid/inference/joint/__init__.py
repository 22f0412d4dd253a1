"""Two parameters. `base.py` has the verbs, `exact.py` the exact route and `table.py` the grid."""

from bayesgrid.inference.joint.base import Joint
from bayesgrid.inference.joint.bivariate_normal import joint_normal_approximation
from bayesgrid.inference.joint.grid import joint_grid
from bayesgrid.inference.joint.routes import joint_log_evidence, joint_posterior, joint_predictive

__all__ = [
    "Joint",
    "joint_grid",
    "joint_log_evidence",
    "joint_normal_approximation",
    "joint_posterior",
    "joint_predictive",
]
