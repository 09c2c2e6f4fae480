"""`mlr-teach check`, `solution` and `release`."""

import sys
from pathlib import Path

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=FILE)
@click.option("--key", type=FILE, help="For a set from your instructor: its .data.json file.")
def check(file: Path, key: Path | None) -> None:
    """Show what a saved exercise notebook will score."""
    from mlr_teach.grading.self_check import self_check

    encoding = sys.stdout.encoding or "utf-8"
    click.echo(self_check(file, key).encode(encoding, "replace").decode(encoding))


@click.command()
@click.argument("name", metavar="SET")
@click.option("--student", default="", help="Work on this ID's sample, not the practice sample.")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
def solution(name: str, student: str, output: Path) -> None:
    """Write the worked solutions to a set, as a notebook that has been run.

    SET is a course set (04_inference, or just 4), your own .md source, or a .key.json file.
    """
    from mlr_teach.grading import load_key
    from mlr_teach.grading.release import worked_solution
    from mlr_teach.workspace import write_whole

    exercise_set = load_key(name)
    if output.suffix.lower() != ".ipynb":
        raise ValueError(f"The notebook's name must end in .ipynb, and {output.name!r} does not.")
    if output.exists():
        raise ValueError(f"{output} exists, and may hold your work. Give another file after -o.")
    text = worked_solution(exercise_set, student, str(Path(name).resolve()) if "." in name else "")
    write_whole(output, text.encode())
    click.echo(f"Wrote {output}")


@click.command()
@click.argument("source", metavar="SET")
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--quiz/--homework", help="Withhold the key, or give feedback (the default).")
@click.option("--name", default="", help="What to call the notebook and the set.")
@click.option(
    "--seed", default="", help="Decides the samples. A quiz gets a random one by default."
)
@click.option("--pool", default=200, show_default=True, help="How many samples a quiz holds.")
def release(source: str, output: Path, quiz: bool, name: str, seed: str, pool: int) -> None:
    """Prepare a set to hand out, as homework or as a quiz.

    SET is a course set (04_inference, or just 4) or your own .md source.
    """
    from mlr_teach.grading import load_key
    from mlr_teach.grading.release import release as write_release

    paths = write_release(load_key(source), output, quiz, name, seed, pool)
    for path in paths:
        click.echo(f"{'Hand out' if path.parent.name == 'student' else 'Keep    '}  {path}")
    key = f' --key "{paths[-1]}"' if len(paths) > 1 else ""
    click.echo(f"Grade with: mlr-teach grade SUBMISSIONS -o DIR{key}")
