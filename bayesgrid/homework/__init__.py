"""Homework: checks that name the mistake, from one master notebook to a gradebook.

A notebook needs only `Homework`. The commands ``bayesgrid release`` and ``bayesgrid grade`` do
the rest.
"""

from bayesgrid.homework.check.checker import Homework

__all__ = ["Homework"]
