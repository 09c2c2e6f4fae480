"""The student's copy of the course gains what is new and loses nothing."""

import json

import pytest
from click.testing import CliRunner

from mlr_teach import workspace
from mlr_teach.cli import main

ONE, TWO = "lessons/01.ipynb", "lessons/02.ipynb"


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course/lessons").mkdir(parents=True)
    (tmp_path / "course" / ONE).write_text("first")
    return tmp_path / "course"


@pytest.fixture
def mine(tmp_path, course):
    workspace.update(tmp_path / "mine", course)
    return tmp_path / "mine"


def test_an_upgrade_adds_and_refreshes_untouched_files(course, mine):
    (course / ONE).write_text("better")
    (course / TWO).write_text("second")
    assert workspace.update(mine, course) == workspace.Changes([TWO], [ONE], [])
    assert (mine / ONE).read_text() == "better"
    assert workspace.update(mine, course) == workspace.Changes()


def test_the_students_changes_survive_every_run(course, mine):
    (mine / ONE).write_text("my notes")
    assert workspace.update(mine, course) == workspace.Changes()
    (course / ONE).write_text("better")
    for _ in range(2):
        assert workspace.update(mine, course).held_back == [ONE]
    assert (mine / ONE).read_text() == "my notes"
    (mine / ONE).rename(mine / "old.ipynb")
    assert workspace.update(mine, course).added == [ONE]


@pytest.mark.parametrize("damage", ["", "[]", '{"format": 1, "files": 3}'])
def test_a_damaged_manifest_overwrites_nothing(course, mine, damage):
    (mine / ONE).write_text("my notes")
    (mine / workspace.MANIFEST).write_text(damage)
    workspace.update(mine, course)
    assert (mine / ONE).read_text() == "my notes"


def test_unsuitable_folders_are_refused(course, mine):
    (mine / workspace.MANIFEST).write_text(json.dumps({"format": 99, "files": {}}))
    for folder, message in [(mine, "newer"), (course, "originals"), (mine / ONE, "is a file")]:
        with pytest.raises(ValueError, match=message):
            workspace.update(folder, course)


def test_init_copies_the_course_without_solutions(tmp_path):
    result = CliRunner().invoke(main, ["init", str(tmp_path / "my course")])
    assert f"Your work is kept in {(tmp_path / 'my course').resolve()}" in result.output
    assert len(list(tmp_path.glob("my course/lessons/*.ipynb"))) == 16
    assert {path.suffix for path in tmp_path.glob("my course/exercises/**/*")} == {".ipynb"}


def test_doctor_passes():
    result = CliRunner().invoke(main, ["doctor"])
    assert result.exit_code == 0, result.output
    assert "fitted a model" in result.output
