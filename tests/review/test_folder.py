"""The configuration and views, as people type them."""

import pytest

from proofpress.base.errors import InputError
from proofpress.document.view import Settings, View
from proofpress.review.folder import ReviewFolder

VIEW = """title = "Café"
scope = "tcb(A.b) except trusted"
clustering = "module"
hide = ["A"]

[pins]
"A.b" = [0, 40]

[cluster_pins]
"A.C" = [-30, 10.5]
"""


def read(folder, name, content):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    review = ReviewFolder(folder)
    return review.configuration, review.views


@pytest.mark.parametrize(
    "content",
    [
        VIEW,
        "\ufeff" + VIEW.replace("\n", "\r\n").rstrip(),
        "version = 1\n\n" + VIEW,
        VIEW.replace("title", "Title").replace("module", "Module").replace("cluster_pins", "cluster-pins"),
        VIEW.replace('"A.b" =', "A.b ="),
        VIEW.replace("é", "e\u0301"),
    ],
    ids=["clean", "windows", "versioned", "other-case", "unquoted-name", "decomposed"],
)
def test_a_view_as_it_may_be_saved(tmp_path, content):
    assert read(tmp_path, "views/mine.toml", content)[1] == {
        "mine": View(
            title="Café",
            scope="tcb(A.b) except trusted",
            clustering="module",
            hide=("A",),
            pins={"A.b": (0, 40)},
            cluster_pins={"A.C": (-30, 10.5)},
        ),
        "project": View(scope="all"),
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VIEW.replace("hide", "hid"), ":4: unknown key hid. Did you mean hide?"),
        (VIEW.replace("module", "file"), ":3: clustering must be namespace or module"),
        (VIEW.replace("except", "exept"), ":2: Expected and, or or except"),
        (VIEW.replace('"Café"', "Café"), ":1: this is not valid TOML"),
        (VIEW.replace("[0, 40]", "[0]"), ":6: pins: Expected `array` of length 2"),
        (VIEW.replace("40", "nan"), "the pin of A.b must lie within"),
        (VIEW.replace("hide", "<<<<<<< HEAD\nhide"), ":4: this is a git conflict marker"),
        ("version = 2\nnovelty = 1\n" + VIEW, ":1: this is format version 2"),
        ('version = "1"\n' + VIEW, ":1: the version must be a whole number"),
        ('title = "No scope"', "missing required field `scope`"),
        (VIEW.encode("utf-16"), ":1: this is not UTF-8"),
    ],
    ids=lambda value: value[:30] if len(value) < 60 else "",
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, content, message):
    with pytest.raises(InputError) as error:
        read(tmp_path, "views/mine.toml", content)
    assert str(error.value).startswith(str(tmp_path / "views" / "mine.toml"))
    assert message in str(error.value)


def test_the_project_view_may_be_arranged_but_not_narrowed(tmp_path):
    assert read(tmp_path, "views/project.toml", 'hide = ["A"]')[1] == {
        "project": View(scope="all", hide=("A",))
    }
    with pytest.raises(InputError, match="holds everything"):
        read(tmp_path, "views/project.toml", 'scope = "ns(A)"')


def test_the_configuration(tmp_path):
    content = 'authors = ["A", "B"]\n[document]\npaper = "Letter"\nfont_size = 12\ncodeSize = 9.5\n'
    configuration, _ = read(tmp_path, "proofpress.toml", content)
    assert configuration.authors == ("A", "B")
    assert configuration.document == Settings(paper="letter", font_size=12, code_size=9.5)


@pytest.mark.parametrize(
    "content",
    [
        "[document]\nmargin = 9",
        "[document]\nmargin = 41",
        "[document]\nfont_size = 13",
        "[document]\ncode_size = 8.25",
        '[docs]\nDep = "javascript:x"',
    ],
)
def test_a_setting_out_of_range_is_refused(tmp_path, content):
    with pytest.raises(InputError, match=r"proofpress\.toml.* must be"):
        read(tmp_path, "proofpress.toml", content)
