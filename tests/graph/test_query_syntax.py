import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofpress.base.errors import InputError
from proofpress.graph import query
from proofpress.graph.query import Call, Chain, Word, parse, unparse

words = st.builds(Word, st.text(min_size=1) | st.sampled_from(["all", "All", "and", "tcb", "«a b»", "a.b'"]))
plain_functions = st.sampled_from([name for name in query.FUNCTIONS if name not in query.CLOSURES])


def several(strategy):
    return st.lists(strategy, min_size=1, max_size=3).map(tuple)


queries = st.recursive(
    st.builds(Call, st.sampled_from(query.CONSTANTS)) | st.builds(Call, plain_functions, several(words)),
    lambda inner: (
        st.builds(Call, st.sampled_from(query.CLOSURES), several(words | inner))
        | st.builds(Chain, inner, several(st.tuples(st.sampled_from(query.OPERATORS), inner)))
    ),
    max_leaves=8,
)


@given(queries)
def test_a_printed_query_parses_to_itself(tree):
    assert parse(unparse(tree)) == tree


@given(st.lists(st.sampled_from([*'(),"«» \\', "tcb", "all", "and", "decl", "x"])).map("".join))
def test_any_text_is_refused_or_has_a_stable_form(text):
    with contextlib.suppress(InputError):
        tree = parse(text)
        assert parse(unparse(tree)) == tree


def test_operators_apply_from_left_to_right():
    steps = (("or", Call("sorry")), ("and", Call("trusted")))
    assert parse("all or sorry and trusted") == Chain(Call("all"), steps)


def test_keywords_take_any_letter_case_and_names_keep_theirs():
    assert unparse(parse(" TCB( All )\nEXCEPT usedby(all)")) == "tcb(All) except usedBy(all)"


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("^", "the query ends"),
        ("tcb(A) ^exept trusted", "Did you mean except?"),
        ("^tbc(A)", "Did you mean tcb?"),
        ("all and ^Primes.Prime", "Did you mean decl(Primes.Prime)?"),
        ("tcb(A^", "Expected ), but the query ends"),
        ("tcb(A)^)", "found )"),
        ('decl(^"open', 'This " is never closed'),
        ("decl(^)", "Expected a name"),
        ("tcb ^A", "Expected ( after tcb"),
    ],
)
def test_an_error_points_at_its_place(marked, message):
    with pytest.raises(InputError) as error:
        parse(marked.replace("^", ""))
    sentence, _, pointer = str(error.value).split("\n")
    assert message in sentence
    assert pointer.index("^") - 2 == marked.index("^")


def test_the_limits_are_exact():
    depth, length = query.MAX_DEPTH, query.MAX_LENGTH
    assert parse("(" * depth + "all" + ")" * depth) == parse("all".ljust(length)) == Call("all")
    with pytest.raises(InputError, match="at most 100 deep"):
        parse("(" * (depth + 1) + "all" + ")" * (depth + 1))
    with pytest.raises(InputError, match="at most 100,000 characters"):
        parse("all".ljust(length + 1))
