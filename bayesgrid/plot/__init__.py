"""Plots of any distribution, and the scenes that they and the explorers are made of."""

from bayesgrid.plot.comparisons import grid, overlay, sensitivity, update
from bayesgrid.plot.display import describe, draw
from bayesgrid.plot.mpl import to_png
from bayesgrid.plot.probabilities import hypothesis, predictive_check, probability
from bayesgrid.plot.scene import Band, Bars, Curve, Label, Markers, Panel, Scene, segments
from bayesgrid.plot.style import COLORS
from bayesgrid.plot.summaries import density, estimates, hpdi, hpdi_and_eti, interval, intervals
from bayesgrid.plot.svg import to_svg

__all__ = [
    "COLORS",
    "Band",
    "Bars",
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
    "overlay",
    "predictive_check",
    "probability",
    "segments",
    "sensitivity",
    "to_png",
    "to_svg",
    "update",
]
