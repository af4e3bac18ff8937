import pytest

from support.projects import LeanProject


@pytest.fixture
def bare(tmp_path):
    """A review folder with no project, which is all that most posts need."""
    (tmp_path / "bare/review").mkdir(parents=True)
    return LeanProject(tmp_path / "bare")
