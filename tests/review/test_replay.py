"""What records say, in whatever order they arrive."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofpress.graph.assessment import Assessor
from proofpress.graph.records import KeyMark, TargetMark, TrustMark, Withdrawal
from proofpress.graph.standing import DEFAULT_PREFIXES, Policy
from proofpress.review.replay import in_force, replaced_by, replay
from support.graphs import declared, graph_of, opinion, recorded

OLD, NEW = declared("a", shape="old"), declared("a", shape="new")


def status(*records, of=NEW, **policy):
    return replay(records, Policy(**policy)).status(of)


def test_statuses():
    assert status() == "unreviewed"
    assert status(opinion(NEW)) == "approved"
    assert status(opinion(OLD)) == status(opinion(OLD, "comment")) == "stale"
    assert status(opinion(NEW, "comment"), opinion(NEW, by="Second")) == "commented"
    assert status(opinion(OLD, "comment"), opinion(NEW, by="Second")) == "approved"


def test_a_revert_brings_back_an_objection():
    objection = opinion(OLD, "comment")
    records = objection, opinion(NEW, replaces=[objection]), opinion(OLD, by="Second")
    assert (status(*records), status(*records, of=OLD)) == ("approved", "commented")


def test_what_a_record_replaces_outweighs_the_clock():
    objection = opinion(NEW, "comment")
    assert status(objection, opinion(NEW, replaces=[objection], at="1999")) == "approved"
    assert status(objection, opinion(NEW, at="1999")) == "commented"


def test_nobody_replaces_the_opinion_of_another():
    objection = opinion(NEW, "comment")
    for other in ({"by": "Second"}, {"agent": True}):
        assert status(objection, opinion(NEW, replaces=[objection], **other)) == "commented"
        assert status(objection, recorded(Withdrawal, name="a", replaces=[objection], **other)) == "commented"


def test_advice_never_counts():
    assert status(opinion(NEW, agent=True)) == status(opinion(OLD, agent=True)) == "unreviewed"
    assert status(opinion(NEW), opinion(NEW, "comment", agent=True)) == "approved"
    assert status(opinion(NEW, agent=True), reviewers=("First",)) == "unreviewed"


def test_a_policy_says_who_counts_and_how_many():
    first, second = opinion(NEW), opinion(NEW, by="Second")
    assert status(first, reviewers=("Second",)) == "unreviewed"
    assert status(opinion(NEW, "comment"), second, reviewers=("second",)) == "approved"
    assert status(first, opinion(NEW, by="FIRST"), first, approvals=2) == "unreviewed"
    assert status(first, second, approvals=2) == "approved"
    with pytest.raises(ValueError, match="at least as many"):
        Policy(reviewers=("First", "first"), approvals=2)


def test_what_an_agent_could_improve_a_review_by_is_a_proposal():
    marked = recorded(TargetMark, name="a", on=True, agent=True)
    proposals = [
        recorded(TargetMark, name="a", on=False, agent=True, replaces=[marked]),
        recorded(TrustMark, prefix="Dep", on=True, agent=True),
    ]
    standing = replay([marked, *proposals])
    assert (standing.targets, standing.trust.chosen, standing.proposals) == (("a",), (), proposals)
    standing = replay([marked, *proposals, recorded(TrustMark, prefix="Dep", on=True)])
    assert (standing.trust.chosen, standing.proposals) == (("Dep",), proposals[:1])


def test_a_default_prefix_can_be_taken_back_and_never_covers_the_project():
    off = recorded(TrustMark, prefix="Std", on=False)
    assert "Std" not in replay([off]).trust.prefixes
    trust = replay([off, recorded(TrustMark, prefix="Std", on=True, replaces=[off])]).trust
    assert tuple(trust.prefixes) == DEFAULT_PREFIXES
    assert not trust.covers_module("Std.Mine", "project")


who = st.fixed_dictionaries(
    {"by": st.sampled_from("XY"), "agent": st.booleans(), "at": st.sampled_from("123")}
)
acts = st.sampled_from(
    [
        *(lambda d=d, v=v, **who: opinion(d, v, **who) for d in (OLD, NEW) for v in ("approve", "comment")),
        lambda **who: recorded(Withdrawal, name="a", **who),
        *(lambda on=on, **who: recorded(TargetMark, name="a", on=on, **who) for on in (True, False)),
        *(lambda on=on, **who: recorded(KeyMark, target="a", name="b", on=on, **who) for on in (True, False)),
        *(lambda on=on, **who: recorded(TrustMark, prefix="P", on=on, **who) for on in (True, False)),
    ]
)
stretches = st.lists(st.tuples(acts, who), max_size=6)


def extended(history, stretch):
    for act, author in stretch:
        ids = replaced_by(act(**author), in_force(history))
        history = [*history, act(**author, replaces=[each for each in history if each.id in ids])]
    return history


@given(stretches, stretches, stretches, st.randoms(use_true_random=False))
def test_replay_is_the_same_however_branches_are_merged(common, left, right, random):
    base = extended([], common)
    merged = extended(base, left) + extended(base, right)
    assert replay(random.sample(merged, len(merged))) == replay(
        list({each.id: each for each in merged}.values())
    )


@given(stretches, who)
def test_an_authors_last_word_stands_whatever_the_clocks_say(stretch, author):
    history = extended([], [*stretch, (lambda **who: opinion(NEW, "comment", **who), author)])
    assert history[-1] in replay(history).on(NEW)
    history = extended(history, [(lambda **who: recorded(Withdrawal, name="a", **who), author)])
    assert history[-1].author not in [each.author for each in replay(history).opinions.get("a", ())]


def test_approved_is_told_from_approved_with_everything_beneath():
    low, side = declared("low"), declared("side")
    middle = declared("middle", ["low"])
    top = declared("top", ["middle", "side"])

    def assess(*approved, damage=()):
        standing = replay([*map(opinion, approved)], damage=damage)
        return Assessor(graph_of(low, side, middle, top, standing=standing)).assess("top")

    assert [member.name for member in assess(side, middle, top).members if member.beneath] == ["side"]
    assert not assess(side, middle, top).complete
    assert assess(low, side, middle, top).complete
    assert not assess(low, side, middle, top, damage=["log/a.jsonl:1: cut short"]).complete


@pytest.mark.parametrize("fields", [{"gaps": ("its text could not be parsed",)}, {"shape": ""}])
def test_what_could_not_be_read_is_never_complete(fields):
    part, top = declared("part", module="Dep", **fields), declared("top", ["part"])
    graph = graph_of(part, top, standing=replay([opinion(part), opinion(top)]))
    assert Assessor(graph).assess("top").state == "unread"
