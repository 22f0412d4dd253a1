"""Models that the user writes, and all that examines their functions."""
