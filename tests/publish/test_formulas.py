import pytest

from proofpress.publish import tex
from proofpress.publish.formulas import formulas_of
from support.graphs import documented


def is_set(source):
    return bool(formulas_of(documented(f"$${source}$$")))


@pytest.mark.parametrize(
    "source",
    [
        r"\frac{a,b}{c;d}",
        r"\left[ \frac12 \right)",
        r"\mathbb{Z}[\zeta_p] \otimes_{\mathcal O} \mathfrak{p}",
        r"\sum_{\substack{p \mid n \\ p > 2}} p^{-s}",
        r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}",
        r"f''(x) \not\equiv 0 \pmod{p}",
        r"\operatorname{Hom}(A, B) \xrightarrow{\sim} \overline{C}",
        r"\text{if } x \ne 0",
    ],
)
def test_common_mathematics_is_set(source):
    assert is_set(source)


@pytest.mark.parametrize(
    "source",
    [
        r"\unknown",
        r"\frac{1",
        r"\input{x}",
        r"50% of x",
        "x + " * 90 + "x",
        "{" * 500 + "}" * 500,
        "x" * (tex.MAX_LENGTH + 1),
    ],
    ids=lambda source: source[:12],
)
def test_what_cannot_be_set_faithfully_is_left_as_source(source):
    assert not is_set(source)


def test_one_bad_formula_costs_only_itself():
    assert set(formulas_of(documented(r"$a$ $\unknown$ $b$"))) == {("a", False), ("b", False)}


def test_the_text_of_a_formula_is_never_typst_code():
    assert "panic" not in tex.to_typst(r"\text{\#panic()}", display=False)


def test_a_formula_sits_on_the_baseline():
    formulas = formulas_of(documented("$x$ $x_j$"))
    assert formulas["x", False].depth < 0.1 < formulas["x_j", False].depth


@pytest.mark.parametrize("unclosed", ["[", "{(}", r"\bigl|", r"(\hat)", r"(a\big)", "(x_)"])
def test_brackets_that_stay_open_do_not_stall_a_formula(unclosed):
    assert tex.to_typst(unclosed * 100, display=False)


@pytest.mark.parametrize("name", [r"\sin", r"\operatorname{P}"])
def test_the_name_of_a_function_is_set_as_an_operator(name):
    assert tex.to_typst(f"{name} x", display=False).startswith("op(")
