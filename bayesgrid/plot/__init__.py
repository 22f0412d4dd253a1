"""Plots of any distribution, and the scenes that they and the explorers are made of."""

from bayesgrid.plot.comparisons import grid, overlay, sensitivity
from bayesgrid.plot.credible_intervals import hpdi, hpdi_and_eti, interval, intervals
from bayesgrid.plot.likelihoods import likelihood, update
from bayesgrid.plot.probabilities import hypothesis, predictive_check, probability
from bayesgrid.plot.render.axes import describe, draw
from bayesgrid.plot.render.mpl import to_png
from bayesgrid.plot.render.style import COLORS
from bayesgrid.plot.render.svg import to_svg
from bayesgrid.plot.scene.marks import (
    Band,
    Bars,
    Contour,
    Curve,
    Label,
    Markers,
    Panel,
    Scene,
    segments,
)
from bayesgrid.plot.summaries import density, estimates
from bayesgrid.plot.two_parameters import joint

__all__ = [
    "COLORS",
    "Band",
    "Bars",
    "Contour",
    "Curve",
    "Label",
    "Markers",
    "Panel",
    "Scene",
    "density",
    "describe",
    "draw",
    "estimates",
    "grid",
    "hpdi",
    "hpdi_and_eti",
    "hypothesis",
    "interval",
    "intervals",
    "joint",
    "likelihood",
    "overlay",
    "predictive_check",
    "probability",
    "segments",
    "sensitivity",
    "to_png",
    "to_svg",
    "update",
]
