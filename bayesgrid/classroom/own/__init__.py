"""`bayesgrid course`: start an instructor's own course, or bring it up to date."""

from bayesgrid.classroom.own.write import show_corrections, write_course

__all__ = ["show_corrections", "write_course"]
