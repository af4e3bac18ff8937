import shutil

import pytest
from filelock import FileLock
from hypothesis import settings
from playwright.sync_api import sync_playwright

pytest.register_assert_rewrite("support")

from support import reviews  # noqa: E402
from support.projects import EXAMPLE, SAMPLES, LeanProject  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared(tmp_path_factory, worker_id):
    """A folder for all the processes of one run."""
    base = tmp_path_factory.getbasetemp()
    return base if worker_id == "master" else base.parent


@pytest.fixture(scope="session", autouse=True)
def cache(shared):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROOFPRESS_CACHE", str(shared / "cache"))
        yield shared / "cache"


@pytest.fixture
def empty_cache(cache, tmp_path_factory, monkeypatch):
    """A function that moves to a cache with nothing in it but the compiled reader."""

    def move():
        folder = tmp_path_factory.mktemp("cache")
        (cache / "programs").mkdir(parents=True, exist_ok=True)
        (folder / "programs").symlink_to(cache / "programs")
        monkeypatch.setenv("PROOFPRESS_CACHE", str(folder))
        return folder

    return move


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture(scope="session")
def story(shared):
    """The example with its site, and nothing compiled. No test may change it."""
    with FileLock(shared / "story.lock"):
        if not (shared / "story").exists():
            LeanProject.copied(EXAMPLE, shared / "story").run("build")
    return LeanProject(shared / "story")


@pytest.fixture
def primes(story, tmp_path):
    """A copy of the example, with nothing compiled."""
    return LeanProject.copied(story.folder, tmp_path / "primes")


def _built(source, shared):
    """No test may change it."""
    folder = shared / source.name
    with FileLock(shared / f"{source.name}.lock"):
        return LeanProject(folder) if folder.exists() else LeanProject.copied(source, folder).lake_build()


@pytest.fixture(scope="session")
def traps(shared):
    return _built(SAMPLES / "traps", shared)


@pytest.fixture(scope="session")
def corners(shared):
    return _built(SAMPLES / "corners", shared)


@pytest.fixture(scope="session")
def hazards(shared):
    return _built(SAMPLES / "hazards", shared)


@pytest.fixture(scope="session")
def example(shared):
    return _built(EXAMPLE, shared)


@pytest.fixture(scope="session")
def reviews_made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reviews")
    started = reviews.started(folder / "started")
    return started, reviews.completed(started, folder / "completed")


@pytest.fixture
def started(reviews_made, tmp_path):
    return reviews_made[0].copy(tmp_path / "started")


@pytest.fixture
def completed(reviews_made, tmp_path):
    return reviews_made[1].copy(tmp_path / "completed")
