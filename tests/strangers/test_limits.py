"""What is past a limit is refused quickly, or costs only itself. Each runs under a cap on time and memory."""

import bz2
import io
import resource
import subprocess
import sys

import pytest
from PIL import Image

from proofpress.review.blobs import MAX_BLOB
from proofpress.review.logs import MAX_LINE

CPU_SECONDS, BYTES = 15, 2 * 2**30


def capped(project, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))

    command = [sys.executable, "-m", "proofpress", *arguments, "--project", project.folder]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=cap)
    assert "Traceback" not in result.stderr
    return result.returncode, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: f'scope = "{"(" * 50_000}"', "nest at most 100 deep"),
        (lambda: f'scope = "{"all or " * 100_000}all"', "at most 100,000 characters"),
        (lambda: "# " + "x" * 2**21, "larger than 2 MiB"),
        (lambda: "hide = " + "[" * 500_000, "nests more than 100 deep"),
        (lambda: "a." * 500_000 + "a = 1", "nests more than 100 deep"),
        (lambda: 'scope = "all"\n[pins]\na = [1, ' + "9" * 500_000 + "]", "not valid TOML"),
    ],
    ids=["deep-query", "long-query", "large", "deep-array", "deep-key", "long-number"],
)
def test_a_view(primes, content, message):
    code, said = capped(primes.write({"review/views/absurd.toml": content()}), "build")
    assert (code, message in said, "absurd.toml" in said) == (2, True, True)


def test_absurd_prose_costs_only_its_own_place(primes):
    absurd = [
        "x " * 150_000,
        "> " * 90_000 + "x",
        "[" * 190_000,
        "*a **b " * 25_000,
        "$" + "{" * 5_000 + "}" * 5_000 + "$",
        "$" + "x+" * 50_000 + "x$",
        "$" + "[" * 60 + "$ $" + r"\langle(x_)" * 30 + "$",
        r"$\def\a{((((((}\a\a\a\a\a\a\a\a$",
        r"$\def\a{\a\a}\a$ $\newcommand{\b}{\b\b}\b$",
    ]
    place = '+++\ndeclaration = "Primes.Prime"\n+++\n'
    primes.write({f"review/notes/{n}.md": place + text for n, text in enumerate(absurd)})
    code, said = capped(primes, "export", "euclid", "--format=html", "-o", "-")
    assert (code, 'id="Primes.unbounded"' in said) == (0, True)


@pytest.mark.parametrize("line", [lambda: b"[" * 2**20, lambda: b'"' + b"x" * MAX_LINE], ids=["deep", "long"])
def test_a_line_of_a_log(primes, line):
    code, said = capped(primes.write({"review/log/absurd-000000000000.jsonl": line()}), "status")
    assert (code, "Damaged: log/absurd-000000000000.jsonl:1" in said, "Complete" in said) == (0, True, False)


def test_an_image_that_unpacks_to_too_much(primes):
    Image.new("1", (12_000, 12_000)).save(packed := io.BytesIO(), "png")
    primes.write({"bomb.png": packed.getvalue()})
    code, said = capped(primes, "library", "add", primes.folder / "bomb.png", "--as=First")
    assert (code, "50,000,000 pixels" in said) == (2, True)


def test_a_blob_that_unpacks_to_too_much(primes):
    packer, zeros = bz2.BZ2Compressor(), bytes(2**24)
    bomb = b"".join(packer.compress(zeros) for _ in range(MAX_BLOB // len(zeros) + 1)) + packer.flush()
    blob = max((primes.folder / "review/builds/blobs").iterdir(), key=lambda file: file.stat().st_size)
    blob.write_bytes(bomb)
    code, said = capped(primes, "verify")
    assert (code, f"{blob.name} is missing or damaged" in said) == (1, True)
