"""What the distributions are built on: integration, lists of values, regions, SciPy's objects."""
