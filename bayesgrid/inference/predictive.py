"""The distribution of future data. Each model works out its own."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bayesgrid.common.progress import shows_progress
from bayesgrid.distributions import Distribution, Draws, as_distribution
from bayesgrid.distributions.base import Seed
from bayesgrid.inference.joint import Joint, joint_predictive
from bayesgrid.models import Data, model_taking


@shows_progress
def predictive(
    posterior: Any,
    data: Data | None = None,
    *,
    trials: int | None = None,
    exposure: float | None = None,
    periods: float | None = None,
    seed: Seed = None,
) -> Distribution:
    """Return the distribution of new data, averaged over the uncertainty in θ.

    Parameters
    ----------
    posterior : distribution or Joint
        By any route. Give a prior, or a dict of two, to get the prior predictive distribution.
    data : optional
        Names the model; its observations are not used again. By default it is the posterior's
        own. Before there are data, `trials` or `exposure` names the model.
    trials : int, optional
        For successes, the number of new trials; by default, as many as in `data`.
    exposure, periods : float, optional
        For counts of events, also after waiting times: the total is predicted over `periods` new
        periods, each with this exposure. Both are 1 by default.
    seed : int, optional
        For the cases that are simulated.

    Returns
    -------
    Distribution
        For counts, an exact `Discrete` of up to a million outcomes. For a measurement or a
        waiting time from its conjugate family, the exact density. Otherwise about 100,000
        `Draws` of one new observation (4,000 if the model takes only one θ at a time).

    Examples
    --------
    >>> import bayesgrid as bg
    >>> post = bg.posterior(bg.Beta(1, 1), bg.BinomialData(14, 17))
    >>> round(bg.predictive(post, trials=10).prob(at_least=8), 4)
    0.6422
    >>> round(bg.predictive(bg.Gamma(3, rate=5), exposure=2).mean(), 4)
    1.2
    """
    given = {"trials": trials, "exposure": exposure, "periods": periods}
    amount = {name: x for name, x in given.items() if x is not None}
    is_joint = isinstance(posterior, Mapping | Joint)
    belief: Any = posterior if is_joint else as_distribution(posterior)
    if data is None:
        data = _model(getattr(belief, "data", None), amount)
    if not isinstance(data, Data):
        raise TypeError(
            f"data must be the data object, not {type(data).__name__}. Name a number of new "
            "trials, as in predictive(post, trials=10)."
        )
    for name in amount.keys() - data.amounts:
        meant = model_taking(name)
        raise TypeError(
            f"{name}= applies to {type(meant).__name__}, not {type(data).__name__}. For a new "
            "observation from the posterior's own model, write predictive(post, seed=1). To use "
            f"θ in another model, name it: predictive(post, bg.{meant}, {name}={amount[name]})."
        )
    if is_joint:
        return joint_predictive(belief, data, seed)
    data.check_one_parameter()
    if getattr(belief, "names", None):
        raise TypeError(
            "To predict, each hypothesis needs a value of θ. Give the names theirs with "
            ".transform(function)."
        )
    if isinstance(belief, Draws):
        low, high = data.range_under(belief)
        if belief.min() < low or belief.max() > high:
            raise ValueError(
                f"θ lies from {low:g} to {high:g}, but the draws run from {belief.min():g} to "
                f"{belief.max():g}."
            )
    with np.errstate(all="ignore"):
        return data.predict(belief, seed, **amount)


def _model(own: Data | None, amount: dict[str, float]) -> Data:
    """The posterior's own model, or else the one that the keywords name."""
    if own:  # After updates with several models, the one that takes these keywords.
        parts = getattr(own, "parts", ()) if amount else ()
        return next((part for part in parts if amount.keys() <= set(part.amounts)), own)
    if not amount:
        raise TypeError(
            "Say what to predict: trials= for a number of successes, exposure= for a count of "
            "events, or data that name the model, such as bg.NormalData([], std=2)."
        )
    return model_taking(next(iter(amount)))
