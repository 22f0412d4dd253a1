"""Models that the user writes, and all that probes their functions.

A model's likelihood is what its function gives for one θ at a time. A call on many θ at once, or a
polynomial, only stands in for that after it has been checked against it.
"""
