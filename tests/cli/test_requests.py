import pytest

from proofpress.base.errors import ConflictError, InputError
from proofpress.operations import arranging
from proofpress.operations.project import Project


def ask(project, name="limit", *more, **options):
    return project.record("request", name, "-m", "Why?", *more, **options).stdout.strip()


def resolve(project, *ids, **options):
    revision = project.answer("requests")["revision"]
    return project.record(
        "resolve", *ids, "--revision", revision, "--agent", "-m", "Because.", by="Bot", **options
    )


def states(project):
    return [each["state"] for each in project.answer("requests", "--all")["requests"]]


def test_a_batch_is_resolved_whole_against_its_revision_and_changes_no_status(completed):
    first, revision = ask(completed), completed.answer("requests")["revision"]
    second = ask(completed, "Pair", "--lines", "2-3")
    assert "changed since" in completed.record("resolve", first, "--revision", revision, exit_code=2).stderr
    assert "Requests:** 2 open" in (report := completed.export("md", "--target", "main").decode())
    assert "about lines 2 to 3" in report and completed.status("main")["complete"]
    resolve(completed, first)
    assert "addressed already" in resolve(completed, second, first, exit_code=2).stderr
    assert states(completed) == ["addressed", "open"]
    assert "Only a person" in completed.record("reopen", first, "--agent", exit_code=2).stderr
    assert "is open" in completed.record("reopen", second, exit_code=2).stderr
    assert (
        "lines 1 to 1" in completed.record("request", "limit", "-m", "a", "--lines", "2", exit_code=2).stderr
    )
    assert b"Bot" not in completed.export("json", "--target", "main", "--anonymous")
    completed.run("verify")


def test_a_request_follows_a_rename_and_merges(started):
    asked = ask(started)
    resolve(started, asked)
    started.commit()
    started.git("checkout", "--quiet", "-b", "side")
    started.record("reopen", asked)
    resolve(started, asked)
    started.commit()
    started.git("checkout", "--quiet", "main")
    started.record("reopen", asked, by="Second")
    started.commit()
    started.git("merge", "--quiet", "--no-edit", "side")
    # Nobody has reopened the second resolution.
    assert states(started) == ["addressed"]
    started.rewrite("limit", "bound").record("reopen", asked)
    assert [each["name"] for each in started.answer("requests")["requests"]] == ["bound"]
    started.edit("Demo.lean", ":= 5", ":= oops")
    resolve(started, asked)


@pytest.mark.parametrize(
    "pins",
    [
        '[Pins]\n"Primes.prod" = [1, 2]\n',
        "[pins]\nPrimes.product = [1, 2]\n",
        'pins = { "Primes.product" = [1, 2] }\n',
    ],
)
def test_a_pin_keeps_what_was_typed(primes, pins):
    primes.write({"review/views/Mine.TOML": f'\ufeff# Mine.\r\nscope = "all"  # Everything.\r\n{pins}'})

    def pin(*arguments, **options):
        return arranging.pin(Project(primes.folder), "Mine", *arguments, **options)

    assert pin("Primes.product", (3, 4)) == (1, 2)
    assert pin("Primes", (5, 6), is_cluster=True) is None
    view, text = (
        Project(primes.folder).review.views["Mine"],
        (primes.folder / "review/views/Mine.TOML").read_text(),
    )
    assert (view.pins, view.cluster_pins) == ({"Primes.product": (3, 4)}, {"Primes": (5, 6)})
    assert "# Mine." in text and "# Everything." in text
    with pytest.raises(ConflictError):
        pin("Primes.product", None, expected=(1, 2))
    for wrong in (("Nat", (0, 0)), ("Primes.Prime", (float("nan"), 0))):
        with pytest.raises(InputError):
            pin(*wrong)
    assert pin("Primes.product", None, expected=(3, 4)) == (3, 4)
    assert Project(primes.folder).review.views["Mine"].pins == {}
