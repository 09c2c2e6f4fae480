import shutil

import pytest

from tests.classroom.helpers import Graded, folder_of


@pytest.fixture
def grade(tmp_path):
    """Grade these files as a fresh download. The results always go to the same folder."""

    def run(files, *options, fails=False):
        shutil.rmtree(tmp_path / "in", ignore_errors=True)
        return Graded(folder_of(tmp_path / "in", files), tmp_path / "out", *options, fails=fails)

    return run
