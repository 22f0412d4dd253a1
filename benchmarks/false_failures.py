"""Count how often the checks of homework 3 refuse a right Monte Carlo answer, over many seeds."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
from tqdm import trange

from bayesgrid.homework.check.answers import as_answer
from bayesgrid.homework.notebooks import parse_notebook
from bayesgrid.homework.release.master import load_master

MASTER = Path(__file__).resolve().parents[1] / "notebooks" / "instructor" / "hw3.ipynb"
SEEDS = 5_000


def main() -> None:
    assignment = load_master(MASTER)
    keys = {question.name: question.key for question in assignment.questions if question.key}
    solutions = {cell.id: cell.source for cell in parse_notebook(MASTER.read_bytes()).cells}
    code = "\n".join(
        solutions[cell.id] if cell.id.endswith("-answer") else cell.source
        for cell in assignment.cells
        if cell.cell_type == "code" and cell is not assignment.setup
    )
    program = compile(code.replace("default_rng(1)", "default_rng(seed)"), MASTER.name, "exec")

    answers: dict[str, list] = {name: [] for name in keys}
    hw = SimpleNamespace(check=lambda name, value: answers[name].append(as_answer(value)))
    for seed in trange(SEEDS, disable=None):
        exec(program, {"seed": seed, "hw": hw})

    print("| question | seeds | false failures | tolerance, in standard deviations |")
    print("|---|---|---|---|")
    for name, key in keys.items():
        if len(set(answers[name])) > 1:
            failures = sum(not key.accepts(answer) for answer in answers[name])
            spread = np.std([answer.numbers for answer in answers[name]], axis=0)
            print(f"| {name} | {SEEDS:,} | {failures} | {min(key.within / spread):.1f} |")


if __name__ == "__main__":
    main()
