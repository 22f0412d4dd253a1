"""Count how often the checks of homework 5 refuse a right Metropolis chain, in every variant."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from bayesgrid.common.types import Array
from bayesgrid.homework.check.answers import as_answer
from bayesgrid.homework.release.master import load_master

MASTER = Path(__file__).resolve().parents[1] / "notebooks" / "instructor" / "hw5.ipynb"
CHAINS = 500  # for each variant
START, STEP, LENGTH, WARM_UP = 0.5, 0.05, 21_000, 1_000  # as question 4 asks


def chains(data: dict[str, int], rng: np.random.Generator) -> Array:
    """Run many chains side by side. Return a column of draws for each."""

    @np.errstate(all="ignore")
    def log_post(theta: Array) -> Array:
        log_clean = data["pool_size"] * np.log1p(-theta)
        logs = (data["prior_a"] - 1) * np.log(theta) + (data["prior_b"] - 1) * np.log1p(-theta)
        logs += data["positive"] * np.log(-np.expm1(log_clean))
        return logs + (data["pools"] - data["positive"]) * log_clean

    here, path = np.full(CHAINS, START), np.empty((LENGTH, CHAINS))
    log_here = log_post(here)
    for turn in range(LENGTH):
        there = here + rng.normal(0, STEP, CHAINS)
        log_there = log_post(there)  # NaN outside 0 to 1, so such a move is rejected
        accept = np.log(rng.random(CHAINS)) < log_there - log_here
        here, log_here = np.where(accept, there, here), np.where(accept, log_there, log_here)
        path[turn] = here
    return path[WARM_UP:]


def main() -> None:
    rng = np.random.default_rng(0)
    failures = dict.fromkeys(["q4", "q5", "q6"], 0)
    margins = dict.fromkeys(failures, np.inf)
    variants = load_master(MASTER).variants
    for variant in tqdm(variants, disable=None):
        draws = chains(variant.data, rng)
        answers = {
            "q4": draws.mean(axis=0),
            "q5": np.quantile(draws, [0.055, 0.945], axis=0).T,
            "q6": np.mean(np.diff(draws, axis=0) != 0, axis=0),
        }
        for name, values in answers.items():
            key = variant.keys[name]
            failures[name] += sum(not key.accepts(as_answer(value)) for value in values)
            margins[name] = min(margins[name], *(np.array(key.within) / values.std(axis=0)))

    print("| question | chains | false failures | least tolerance, in standard deviations |")
    print("|---|---|---|---|")
    for name, count in failures.items():
        print(f"| {name} | {CHAINS * len(variants):,} | {count} | {margins[name]:.1f} |")


if __name__ == "__main__":
    main()
