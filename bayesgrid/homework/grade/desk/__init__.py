"""The marking desk: a widget that goes through a graded folder question by question."""

from bayesgrid.homework.grade.desk.widget import Desk

__all__ = ["Desk"]
