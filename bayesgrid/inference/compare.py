"""Several distributions side by side, with the grid's error and the sampling error apart."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from bayesgrid.common.formatting import format_argument, format_probability
from bayesgrid.common.table import Cell
from bayesgrid.distributions import Distribution, Draws, Table, as_distribution
from bayesgrid.distributions.summary import error_cell, number_cell
from bayesgrid.inference.discrete_posterior import Grid, exact_source


def compare(*distributions: Any, mass: float = 0.95, above: float | None = None) -> Table:
    """Put the summaries of several distributions in one table.

    Beside an exact posterior, a grid gets a column "grid error": grid minus exact. Draws get
    "sampling error": draws minus whatever they were drawn from. More points shrink the first,
    and more draws shrink only the second.

    Parameters
    ----------
    *distributions
        Distributions by any route, or one dict that gives each a name.
    mass : float, default 0.95
        The mass of both intervals.
    above : float, optional
        Adds a row for P(θ > above).

    Examples
    --------
    >>> import bayesgrid as bg
    >>> prior, data = bg.Triangle(0, 1, mode=2/3), bg.BinomialData(14, 17)
    >>> table = bg.compare(bg.posterior(prior, data), bg.grid(prior, data), above=0.75)
    >>> table.to_frame().loc["P(θ > 0.75)"].round(4).to_dict()
    {'exact': 0.5571, 'grid': 0.555, 'grid error': -0.0021}
    """
    named = _named(distributions)
    summaries = {name: d.summary(mass) for name, d in named.items()}
    values = {name: dict(summary.values) for name, summary in summaries.items()}
    errors = {name: dict(summary.errors) for name, summary in summaries.items()}
    resolution = min(summary.resolution for summary in summaries.values())
    columns = {
        name: {row: number_cell(x, resolution) for row, x in rows.items()}
        for name, rows in values.items()
    }
    tail = ""
    if above is not None:
        for name, d in named.items():
            p = d.prob(above=above)
            tail = f"P(θ > {format_argument(above)})"
            values[name][tail], columns[name][tail] = p, _probability_cell(p, d)
            if isinstance(d, Draws) and (error := d.prob_error(above=above)):
                errors[name][tail] = error

    notes = []
    for name, (kind, reference) in _references(named).items():
        alike = sum(d.route == named[name].route for d in named.values()) > 1
        suffix = f" ({name})" if alike else ""
        differences = {
            row: x - values[reference][row]
            for row, x in values[name].items()
            if row in values[reference]
        }
        columns[kind + suffix] = {
            row: _difference_cell(x, 1e-4 if row == tail else resolution)
            for row, x in differences.items()
        }
        notes.append(f"{kind}{suffix} = {name} − {reference}")
        if errors[name]:
            columns["Monte Carlo SE" + suffix] = {
                row: error_cell(x) for row, x in errors[name].items()
            }
    notes += [f"{name}: {note}" for name, summary in summaries.items() for note in summary.notes]
    return Table("Side by side", columns, notes)


def _named(given: tuple[Any, ...]) -> dict[str, Distribution]:
    if len(given) == 1 and isinstance(given[0], Mapping):
        named = {str(name): as_distribution(d) for name, d in given[0].items()}
    else:
        if any(isinstance(d, int | float) for d in given):
            raise TypeError("Name the mass, as in compare(post, grid, mass=0.97).")
        distributions = [as_distribution(d) for d in given]
        routes = [d.route for d in distributions]
        named = {}
        for index, d in enumerate(distributions):
            name = d.route if routes.count(d.route) == 1 else repr(d)
            if len(name) > 40 or name in named:
                name = f"{d.route} {routes[: index + 1].count(d.route)}"
            named[name] = d
    if not named:
        raise TypeError("Give compare at least one distribution.")
    return named


def _references(named: dict[str, Distribution]) -> dict[str, tuple[str, str]]:
    """For each approximation, what its error is called and which column it is measured from."""
    exact = [name for name, d in named.items() if d.route == "exact"]
    found = {}
    for name, d in named.items():
        source = d.source if isinstance(d, Draws) else None
        parents = [other for other, candidate in named.items() if candidate is source]
        if parents:
            found[name] = "sampling error", parents[0]
        elif d.route != "exact" and (targets := [x for x in exact if _approximates(d, named[x])]):
            found[name] = "grid error" if isinstance(d, Grid) else "total error", targets[0]
        elif len(exact) == 1 and isinstance(d, Draws) and source is None:
            found[name] = "difference", exact[0]
    return found


def _approximates(d: Distribution, exact: Distribution) -> bool:
    """Whether `exact` is the true distribution behind a grid or draws, and not, say, the prior."""
    truth = exact_source(d)
    x = truth.quantile([0.1, 0.5, 0.9])
    return truth.route == "exact" and np.allclose(exact.cdf(x), truth.cdf(x))


def _probability_cell(p: float, source: Distribution) -> Cell:
    if isinstance(source, Draws) and p in (0, 1):
        return Cell(p, f"{'> 1 −' if p else '<'} 1/{source.size:,}")
    return Cell(p, f"{p:.4f}" if 0.001 < p < 0.999 else format_probability(p))


def _difference_cell(difference: float, resolution: float) -> Cell:
    text = "" if math.isnan(difference) else number_cell(difference, resolution).text
    return Cell(difference, f"+{text}" if difference > 0 and text.strip("0.") else text)
