import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofpress.document import markup
from proofpress.document.model import Formula, Inline, Listing, Paragraph, Table
from support.graphs import declared, document_of, graph_of


def blocks(text):
    return markup.blocks_of(text, lambda word: None)


def inlines(text):
    (paragraph,) = blocks(text)
    return [(each.t, each.s) for each in paragraph.inl]


def test_formulas_are_told_from_prices():
    assert inlines("$a_1 * b_2$, not $5 or $6") == [("math", "a_1 * b_2"), ("text", ", not $5 or $6")]


def test_a_displayed_formula_splits_its_paragraph():
    before, after = Paragraph([Inline("text", "so ")]), Paragraph([Inline("text", " holds")])
    assert blocks("so $$x$$ holds") == [before, Formula("x"), after]


def test_html_stays_text():
    assert inlines("<b onclick='x'>a</b> <!-- b -->") == [("text", "<b onclick='x'>a</b> <!-- b -->")]


@pytest.mark.parametrize("address", ["javascript:x", "file:///etc/passwd", "data:text/html,x", "../up"])
def test_only_web_and_mail_addresses_are_links(address):
    (paragraph,) = blocks(f"[a]({address}) ![b]({address}) [c](https://example.org/)")
    assert [each.href for each in paragraph.inl if each.href] == ["https://example.org/"]


def test_a_table_keeps_its_cells_and_alignment():
    (table,) = blocks("| a | b |\n|:-:|--:|\n| `x` |")
    rows = [[[Inline("text", "a")], [Inline("text", "b")]], [[Inline("code", "x")], []]]
    assert table == Table(["center", "right"], rows)


def test_the_indentation_of_a_docstring_makes_no_code_block():
    assert [type(block) for block in blocks("First.\n\n    Second.\n    ")] == [Paragraph, Paragraph]


def test_an_absurd_docstring_is_plain_text():
    (listing,) = blocks("*" * (markup.MAX_LENGTH + 1))
    assert isinstance(listing, Listing)
    assert len(listing.code.text) == markup.MAX_LENGTH + 1


@given(st.lists(st.sampled_from([*"*_`$>|[]()\n ", "- ", "1. ", "    ", "# ", "---", "$$"])).map("".join))
def test_no_docstring_loses_its_last_paragraph(text):
    assert blocks(f"a\n\n{text}\n\nlast")[-1] == Paragraph([Inline("text", "last")])


def test_a_name_is_a_link_only_where_it_can_mean_one_declaration():
    doc = "`A.near` `near` `twin` `n` `subject` `missing`"
    others = map(declared, ["A.near", "A.twin", "twin", "n"])
    graph = graph_of(*others, declared("A.subject", doc=doc, statement="A.subject (n : Nat) : Nat"))
    (item,) = document_of(graph, "decl(A.subject)").items[0].section.items
    linked = {each.s: each.id for each in item.decl.doc[0].inl if each.t == "decl"}
    assert linked == {"A.near": "A.near", "near": "A.near"}
