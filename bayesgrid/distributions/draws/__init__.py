"""Draws from any sampler, and the estimates made from them."""

from bayesgrid.distributions.draws.draws import Draws

__all__ = ["Draws"]
