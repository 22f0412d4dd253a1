"""`bayesgrid check`: do the notebooks still give what is saved in them, and do their links work?"""

from bayesgrid.classroom.check.report import check, update

__all__ = ["check", "update"]
