"""Time the everyday commands, start-up included: python benchmarks/commands.py"""

import os
import subprocess
import sys
import tempfile
from statistics import median
from time import perf_counter

from mlr_teach.paths import EXERCISES

REPORT = str(EXERCISES / "capstone_example.ipynb")
RUN = ["--to", "notebook", "--execute", "--output", "again{}", "solution0.ipynb"]
COMMANDS = [  # a title, our arguments, and nbconvert's where it does the same job
    ("`init`", ["init", "course{}"], None),
    ("`doctor`", ["doctor"], None),
    ("`solution`", ["solution", "4", "-o", "solution{}.ipynb"], RUN),
    ("`check`", ["check", "solution0.ipynb"], None),
    ("`release --quiz`", ["release", "4", "--quiz", "-o", "quiz{}"], None),
    ("`gradescope`", ["gradescope", "4", "-o", "autograder{}.zip"], None),
    (
        "`export`",
        ["export", REPORT, "-o", "report{}.html"],
        ["--to", "html", "--output-dir", ".", REPORT],
    ),
]


def seconds(module: str, arguments: list[str], folder: str) -> float:
    """The median of three runs, after one to warm up."""
    env = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    times = []
    for run in range(4):
        command = [sys.executable, "-m", module, *(a.replace("{}", str(run)) for a in arguments)]
        start = perf_counter()
        subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
        times.append(perf_counter() - start)
    return median(times[1:])


if __name__ == "__main__":
    print("| Command | Seconds | Against nbconvert |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for title, arguments, peer in COMMANDS:
            ours = seconds("mlr_teach", arguments, folder)
            ratio = f"{seconds('nbconvert', peer, folder) / ours:.1f}×" if peer else ""
            print(f"| {title} | {ours:.2f} | {ratio} |", flush=True)
