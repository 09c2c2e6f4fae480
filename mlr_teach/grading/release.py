"""Write what an instructor hands out, the key that they keep, and worked solutions."""

import base64
import json
import re
import secrets
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlr_teach.grading.audit import audit
from mlr_teach.grading.catalog import FORMAT, HANDOUT, KEY, Quiz, bundled_sets, find_set
from mlr_teach.grading.key import draw_key, key_for
from mlr_teach.grading.notebooks import as_file, notebook
from mlr_teach.grading.packing import pack
from mlr_teach.grading.questions import ExerciseSet, Question
from mlr_teach.workspace import write_whole

POOL, LARGEST_POOL = 200, 5000
PUBLIC = ("name", "kind", "number", "title", "points", "choices")


def release(
    exercise_set: ExerciseSet,
    folder: Path,
    quiz: bool = False,
    name: str = "",
    seed: str = "",
    pool: int = POOL,
) -> list[Path]:
    """Write folder/student and folder/instructor, and return the files. Nothing is overwritten."""
    if pool != POOL and not quiz:
        raise ValueError("--pool is for a quiz. Add --quiz, or leave it out.")
    name = name or exercise_set.name + ("_quiz" if quiz else "")
    if not re.fullmatch(r"[\w-]{1,100}", name) or name.isdigit():
        raise ValueError(f"Give a --name of letters, digits, - and _, such as hw1, not {name!r}.")
    if not 1 <= pool <= LARGEST_POOL:
        raise ValueError(f"A quiz's pool holds from 1 to {LARGEST_POOL} samples, not {pool}.")
    bundled = name in bundled_sets()
    if bundled and (quiz or seed or exercise_set.source != find_set(name).source):
        raise ValueError(f"{name} is the name of one of the course's sets. Give another --name.")
    seed = seed or (secrets.token_hex(16) if quiz else "")
    released = replace(exercise_set, name=name, seed=seed, pool=pool if quiz else 0)
    paths = [folder / "student" / f"{name}.ipynb"]
    if not bundled:
        paths += [folder / "student" / f"{name}{HANDOUT}", folder / "instructor" / f"{name}{KEY}"]
    for path in paths:
        if path.exists():
            raise ValueError(
                f"{path} exists, and work already handed out may depend on it. "
                "Release into another folder, or delete the earlier release."
            )
    if problems := audit(replace(released, pool=0), students=5).problems:
        raise ValueError("The set is not ready:\n" + "\n".join(problems))
    texts = [as_file(notebook(released))]
    texts += [] if bundled else [*handout(released).values(), stored_key(released)]
    for path, text in reversed(list(zip(paths, texts, strict=True))):  # the key first
        write_whole(path, text.encode())
    return paths


def students_quiz(exercise_set: ExerciseSet, only: str | None = None) -> Quiz:
    """A quiz without its key. With `only`, it holds just that student's sample."""
    if only is None:
        keys = (draw_key(exercise_set, str(slot)) for slot in range(exercise_set.pool))
        samples = [pack(vars(key.sample)) for key in keys]
    else:
        samples = [pack(vars(key_for(exercise_set, only).sample))]
    questions = tuple(Question(**_public(question)) for question in exercise_set.questions)
    return Quiz(exercise_set.name, exercise_set.title, exercise_set.version, questions, samples)


def _public(question: Question) -> dict[str, Any]:
    return {name: getattr(question, name) for name in PUBLIC}


def handout(exercise_set: ExerciseSet) -> dict[str, str]:
    """The files that the student's notebook needs beside it, as text by name."""
    name = exercise_set.name
    if name in bundled_sets():
        return {}
    if not exercise_set.pool:
        return {name + HANDOUT: stored_key(exercise_set)}
    quiz = students_quiz(exercise_set)
    stored = {"format": FORMAT, **vars(quiz), "questions": list(map(_public, quiz.questions))}
    return {name + HANDOUT: json.dumps(stored, separators=(",", ":"))}


def stored_key(exercise_set: ExerciseSet) -> str:
    """A set as one file. Its source is compressed, which hides it from a glance and no more."""
    stored = {
        "format": FORMAT,
        "name": exercise_set.name,
        "seed": exercise_set.seed,
        "pool": exercise_set.pool,
        "source": base64.b64encode(zlib.compress(exercise_set.source.encode())).decode(),
        "tables": pack(dict(exercise_set.tables)),
    }
    return json.dumps(stored)


def worked_solution(exercise_set: ExerciseSet, student: str = "", opens: str = "") -> str:
    """The text of the solution notebook, run on a student's sample."""
    import nbformat
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    from mlr_teach.kernel import this_python

    key_for(exercise_set, student)  # a fault in the source gets its own message, and sooner
    worked = nbformat.reads(as_file(notebook(exercise_set, True, student, opens)), as_version=4)
    client = NotebookClient(worked, km=this_python(), timeout=300, record_timing=False)
    try:
        client.execute(cleanup_kc=True)
    except CellExecutionError as error:
        raise ValueError(f"The solution stopped with {error.ename}: {error.evalue}") from error
    return str(nbformat.writes(worked)) + "\n"
