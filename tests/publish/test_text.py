"""Lines, names of files, and Markdown."""

import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from proofpress.publish.addresses import file_stems
from proofpress.publish.lettering import Lettering, Run, breakable, wrapped
from proofpress.publish.markdown import markdown
from support.graphs import declared, document_of, documented, graph_of


@given(st.lists(st.text("ab (._", min_size=1, max_size=50), min_size=1), st.integers(16, 90))
def test_wrapping_loses_nothing_and_fits(texts, width):
    lines = list(wrapped([Run("", text) for text in texts], width))
    assert "".join(run.text for line in lines for run in line.runs) == "".join(texts)
    assert all(line.hang + sum(len(run.text) for run in line.runs) <= width for line in lines)
    assert [bool(line.hang) for line in lines] == [False] + [True] * (len(lines) - 1)


@given(st.text("aA._ ", max_size=120))
def test_a_long_word_can_be_broken(text):
    pieces = breakable(text)
    assert "".join(pieces) == text
    assert all(len(word.rstrip("._")) <= 21 for piece in pieces for word in piece.split())


def test_a_character_that_could_hide_or_reorder_code_is_shown():
    assert Lettering().mono("a\u202eb\u200b\x1b") == "a⟨U+202E⟩b⟨U+200B⟩⟨U+001B⟩"


@given(st.sets(st.text("aA._/«» é:", max_size=5) | st.sampled_from(["CON", "aux.a", "a" * 300, "a" * 301])))
def test_file_names_are_legal_everywhere_and_distinct_in_any_case(names):
    stems = file_stems(names).values()
    assert len({stem.lower() for stem in stems}) == len(names)
    assert all(re.fullmatch(r"[A-Za-z0-9][\w.~-]{0,140}", stem, re.ASCII) for stem in stems)
    assert not {stem.lower().partition(".")[0] for stem in stems} & {"con", "aux"}


def rendered(document):
    """By a renderer that lets HTML through."""
    return MarkdownIt("commonmark").enable("table").render(markdown(document))


MARKUP = [*"`$*_\\[]()|<>\n #", "<script>", "```", "$$", "](javascript:x)", "- ", "> ", "    ", "&lt;"]


@given(st.lists(st.sampled_from(MARKUP)).map("".join))
def test_no_docstring_or_name_becomes_markup_in_markdown(text):
    name = "«" + text.replace("\n", "") + "»"
    page = rendered(document_of(graph_of(declared(name, doc=text), declared("after")), title=text or "title"))
    assert "<script" not in page
    assert 'href="javascript' not in page
    assert page.count("<h1") == 1
    assert "<h2>Definition 2: <code>after</code></h2>" in page


def test_markdown_keeps_the_structure_of_a_docstring():
    page = rendered(documented("**Bold**, `a|b`\n\n1. one\n   - inner\n\n| x |\n|--:|\n| `a\\|b` |"))
    assert "<strong>Bold</strong>, <code>a|b</code>" in page
    assert re.search(r"<ol>\s*<li>\s*<p>one</p>\s*<ul>\s*<li>inner", page)
    assert '<td style="text-align:right"><code>a|b</code></td>' in page
