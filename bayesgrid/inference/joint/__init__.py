"""The grid for two parameters. `posterior.py` has the three steps and the verbs."""

from bayesgrid.inference.joint.grid import joint_grid, joint_predictive
from bayesgrid.inference.joint.posterior import Joint

__all__ = ["Joint", "joint_grid", "joint_predictive"]
