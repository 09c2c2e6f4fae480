"""The student's own copy of the course. A file that the student has changed is never replaced."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from mlr_teach.paths import COURSE

DEFAULT = Path("~/mlr-course")
FIRST_LESSON = "lessons/00_start_here.ipynb"
CONTENTS = ["lessons/*.ipynb", "exercises/*.ipynb", "datasets/*.csv", "datasets/*.md"]
MANIFEST = ".mlr-teach.json"  # what each file held when it was copied
FORMAT = 1


@dataclass
class Changes:
    """What an update did, as paths within the workspace."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)  # changed by the student, and by the course


def digest(content: bytes) -> str:
    """A fingerprint of a file's content."""
    return hashlib.sha256(content).hexdigest()


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that an interruption leaves the old one, never half of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_manifest(path: Path) -> dict[str, str]:
    """The fingerprints of the files as copied. With none, every file counts as the student's."""
    try:
        manifest = json.loads(path.read_bytes())
        version, files = int(manifest["format"]), dict(manifest["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    if version > FORMAT:
        raise ValueError(f"{path.parent} was made by a newer mlr-teach. Upgrade this installation.")
    return files


def update(folder: Path, course: Path = COURSE) -> Changes:
    """Add what is missing from the workspace, and refresh what the student has not touched."""
    if folder.resolve() == course.resolve():
        raise ValueError(f"{folder} holds the course's originals. Choose a folder of your own.")
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Give the name of a folder.")
    copied, changes = read_manifest(folder / MANIFEST), Changes()
    for source in sorted(path for pattern in CONTENTS for path in course.glob(pattern)):
        name, content = source.relative_to(course).as_posix(), source.read_bytes()
        target, new = folder / name, digest(content)
        present = digest(target.read_bytes()) if target.is_file() else None
        if present != new:
            if not os.path.lexists(target):
                changes.added.append(name)
            elif present and present == copied.get(name):
                changes.updated.append(name)
            else:
                changes.held_back += [name] if copied.get(name) != new else []
                continue
            write_whole(target, content)
        copied[name] = new
    manifest = json.dumps({"format": FORMAT, "files": copied}, indent=1)
    write_whole(folder / MANIFEST, manifest.encode())
    return changes
