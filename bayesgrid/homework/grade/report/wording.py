"""Lists of students, as `grade` prints them."""

from collections.abc import Iterable


def listings(groups: dict[str, list[str]]) -> list[str]:
    """A sentence for each group of students that is not empty."""
    return [f"{what}: {listing(who)}." for what, who in groups.items() if who]


def listing(names: Iterable[str], limit: int = 1_000) -> str:
    names = list(names)
    more = f" and {len(names) - limit:,} more" if names[limit:] else ""
    return "; ".join(names[:limit]) + more
