"""The lectures as HTML pages that need no network and print cleanly."""

from bayesgrid.classroom.handouts.pages import write_handouts

__all__ = ["write_handouts"]
