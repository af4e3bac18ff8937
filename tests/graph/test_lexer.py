import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofpress.graph.lexer import tokens

PIECES = [*"\"'\\#«»\n r0x.@[]𝓞", "/-", "-/", "--", "/--", "def", ":="]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_tokens_join_up_to_the_text(text):
    assert "".join(word for _, word in tokens(text)) == text


@pytest.mark.parametrize(
    ("kind", "word"),
    [
        ("string", "'\"'"),
        ("string", 'r#"a"b"#'),
        ("string", '"-- \\" /-"'),
        ("ident", "«a -- b»"),
        ("ident", "Nat.succ'"),
        ("ident", "xs.get?"),
        ("ident", "𝓞₁"),
        ("number", "0xFF"),
        ("comment", "/- a /- nested -/ b -/"),
        ("doc", "/-- a -/"),
        ("keyword", "public"),
        ("sorry", "sorry"),
        ("attr", "@[simp]"),
    ],
)
def test_a_token_is_read_whole(kind, word):
    assert list(tokens(f"{word} x")) == [(kind, word), ("text", " "), ("ident", "x")]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_comment_before_a_text_changes_none_of_its_tokens(text):
    assert list(tokens(f"/- -/{text}")) == [("comment", "/- -/"), *tokens(text)]
