"""Pictures of distributions."""

from bayesgrid.plot.mpl import to_png
from bayesgrid.plot.scene import Band, Bars, Curve, Label, Markers, Panel, Scene, segments
from bayesgrid.plot.svg import to_svg

__all__ = [
    "Band",
    "Bars",
    "Curve",
    "Label",
    "Markers",
    "Panel",
    "Scene",
    "segments",
    "to_png",
    "to_svg",
]
