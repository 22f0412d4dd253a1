"""A static course site: handouts to read, and the notebooks to run in the browser."""

from bayesgrid.classroom.site.build import write_site

__all__ = ["write_site"]
