"""Named families, in closed form."""

from bayesgrid.distributions.families.base import Family
from bayesgrid.distributions.families.beta import Beta
from bayesgrid.distributions.families.gamma import Gamma
from bayesgrid.distributions.families.normal import Normal
from bayesgrid.distributions.families.triangle import Triangle
from bayesgrid.distributions.families.uniform import Uniform

__all__ = ["Beta", "Family", "Gamma", "Normal", "Triangle", "Uniform"]
