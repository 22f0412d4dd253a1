"""Draw a scene, as SVG or with matplotlib."""
