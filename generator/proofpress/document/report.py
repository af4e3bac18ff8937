"""A target's report: the claim, the verdict, what nobody checked, and the review set."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby

from msgspec.structs import astuple

from proofpress.base.phrases import counted, listed, quoted
from proofpress.document.dossier import Dossiers, hazard_tone, library_blocks, member_notes
from proofpress.document.elision import line_count
from proofpress.document.evidence import own_check
from proofpress.document.model import (
    Block,
    Bullets,
    EntryItem,
    Field,
    Inline,
    Item,
    Listing,
    Paragraph,
    Table,
    Tone,
    prose_section,
)
from proofpress.document.opinions import Opinions
from proofpress.document.timeline import look_sentences
from proofpress.graph.assessment import Assessment, Member, State, change_words
from proofpress.graph.hazards import NOT_IN_FOREIGN_GRAPHS, Hazard
from proofpress.graph.model import SORRY, STANDARD_AXIOMS
from proofpress.graph.records import Mark, Move, TrustMark

MOST_LISTED = 40
"""Hazards of one kind, or names in one sentence."""

_MOST_SPELT_OUT = 3
_TONES: dict[State, Tone] = {"complete": "good", "unfinished": "warning"}
_NOT_CHECKED = (
    "The proofs were not replayed in a kernel. The compiled files are taken as they are.",
    "Nothing tested for vacuous hypotheses. If they cannot all hold, the theorem is true and says nothing.",
    "Nobody here read the trusted definitions, and they were not searched for hazards.",
    "A reviewer's name is whatever was typed. It is only as good as the git history of the review folder.",
)
_NOT_CHECKED_IF_FOREIGN = (
    "Proofpress did not read the compiled project. The graph and the versions are VisualProof's.",
    NOT_IN_FOREIGN_GRAPHS,
    "Its opinions carry no receipts, and those on outside declarations never go stale.",
)


def tone_of(assessment: Assessment) -> Tone:
    is_qualified = assessment.underneath or assessment.overruled
    return "warning" if assessment.complete and is_qualified else _TONES.get(assessment.state, "bad")


def proposal_words(mark: Mark) -> str:
    if isinstance(mark, TrustMark):
        return f"{mark.by} (agent) proposes to {'trust' if mark.on else 'stop trusting'} `{mark.prefix}`."
    if isinstance(mark, Move):
        what = "move" if mark.on else "undo the move of"
        return f"{mark.by} (agent) proposes to {what} `{mark.name}` to `{mark.to}`."
    return f"{mark.by} (agent) proposes to drop the target `{mark.name}`."


class Report:
    """The target must exist."""

    def __init__(self, opinions: Opinions, plain: Mapping[str, str], assessment: Assessment) -> None:
        self.entries = opinions.entries
        self.graph = opinions.graph
        self.hindsight = opinions.hindsight
        self.assessment = assessment
        self.dossiers = Dossiers(opinions, plain, assessment)
        self.readable = [member for member in assessment.members if self.graph[member.name].has_entry]

    def lead(self) -> list[Block]:
        target = self.entries.entry(self.assessment.name)
        claim = target.doc or [
            Paragraph([Inline("em", "The claim has no docstring, so it is given in Lean alone.")])
        ]
        if target.variables:
            shift = len(target.variables.lines)
            target.code.links = [(line + shift, index, name) for line, index, name in target.code.links]
            target.code.lines = target.variables.lines + target.code.lines
        verdict = Inline("strong", self.assessment.verdict, tone=tone_of(self.assessment))
        return [
            *claim,
            Listing(target.code, declares=True),
            Field("Verdict", [Paragraph([verdict])], tone_of(self.assessment)),
            Field("To read", [self._paragraph(self._amount())]),
            Field("Reviewers", list(map(self._paragraph, self._reviewers()))),
            *self._since(),
            *self._requests(),
            Field("Hazards", [self._paragraph(self._hazard_counts())]),
        ]

    def items(self, with_entries: bool = True) -> list[Item]:
        prose: dict[str, list[Block]] = {
            **({"Changed underneath": list(self._underneath())} if self.assessment.underneath else {}),
            "Axioms": self._axioms(),
            "What is trusted": self._trusted(),
            "What was not checked": [
                Bullets([*([Inline("text", each)] for each in _NOT_CHECKED), *self._limits_of_the_source()])
            ],
            **({"Hazards": list(self._hazards())} if self.assessment.hazards else {}),
            "The review set": [self._table()]
            if with_entries
            else [self._paragraph("It is too large to print.")],
        }
        sections = [prose_section(*each, str(number)) for number, each in enumerate(prose.items(), 1)]
        members = enumerate(self.readable if with_entries else (), 1)
        sections[-1].section.items += [
            EntryItem(self.dossiers.entry(member, number)) for number, member in members
        ]
        return list(sections)

    def _paragraph(self, text: str) -> Paragraph:
        return Paragraph(self.entries.sentence(text))

    def _limits_of_the_source(self) -> list[list[Inline]]:
        foreign = [[Inline("text", each)] for each in _NOT_CHECKED_IF_FOREIGN]
        return foreign if self.graph.build.is_foreign else [own_check()]

    def _amount(self) -> str:
        graph, names = self.graph, [member.name for member in self.readable]
        lines = line_count(graph, names)
        amount = f"Read {len(names):,} of {counted(len(graph.own.union(names)), 'declaration')}"
        keys = [member.name for member in self.readable if member.key]
        start = f" Start with {quoted(keys, MOST_LISTED)}." if keys else ""
        return f"{amount}, {counted(lines, 'line')} of Lean, to know what it says.{start}"

    def _reviewers(self) -> Iterator[str]:
        standing = self.graph.standing
        current = [each for member in self.readable for each in standing.on(self.graph[member.name])]
        names = {each.author.identity: each.author for each in current}
        judged = Counter(each.author.identity for each in current)
        people, agents = (
            [
                f"{names[who].name} {verb} {count:,}"
                for who, count in judged.most_common()
                if who[1] == is_agent
            ]
            for is_agent, verb in ((False, "judged"), (True, "advised on"))
        )
        yield f"{listed(people, MOST_LISTED)}." if people else "Nobody yet."
        if agents:
            yield f"{listed(agents, MOST_LISTED)}. An agent's advice never counts."
        policy = standing.policy
        if policy.reviewers is not None or policy.approvals > 1:
            whose = f", from among {listed(policy.reviewers, MOST_LISTED)}" if policy.reviewers else ""
            yield f"The policy needs {counted(policy.approvals, 'approval')} of each declaration{whose}."

    def _since(self) -> Iterator[Block]:
        reviewers = defaultdict(list)
        for look in self.hindsight.looks(self.assessment):
            reviewers[look.at[:10], " ".join(look_sentences(look))].append(look.by)
        for (day, sentences), names in reviewers.items():
            if sentences:
                opening = Inline("text", f"Since {listed(names, MOST_LISTED)} last looked, on {day}. ")
                yield Field("Changes", [Paragraph([opening, *self.entries.sentence(sentences)])], "warning")

    def _requests(self) -> Iterator[Block]:
        asked = [
            each for member in self.readable for each in self.graph.standing.asks_on.get(member.name, ())
        ]
        if names := [each.ask.name for each in asked if each.is_open]:
            words = f"{len(names):,} open, on {quoted([*dict.fromkeys(names)], MOST_LISTED)}."
            yield Field("Requests", [self._paragraph(words)], "warning")

    def _underneath(self) -> Iterator[Block]:
        standing, causes = self.graph.standing, self.assessment.underneath
        yield self._paragraph(
            "The approvals stand, but they were given on other versions of these trusted definitions. "
            "`proofpress review --cause` renews them."
        )
        for cause in causes[:MOST_LISTED]:
            changes = standing.changed_beneath(self.graph[cause.approvals[0]])
            change = min((each for each in changes if each.name == cause.name), key=astuple)
            yield Field("Library", [self._paragraph(change_words(cause)), *library_blocks(change)], "warning")
        if rest := len(causes[MOST_LISTED:]):
            yield self._paragraph(f"And {rest:,} more, which the JSON of this report lists.")

    def _hazard_counts(self) -> str:
        counts = self.assessment.hazard_counts
        kinds = "VisualProof's graph can show" if self.graph.build.is_foreign else "Proofpress looks for"
        return f"{counts}." if counts else f"None of the kinds that {kinds}."

    def _axioms(self) -> list[Block]:
        members = (self.graph[member.name] for member in self.assessment.members)
        assumed = [each.name for each in members if each.kind == "axiom" and each.name not in STANDARD_AXIOMS]
        standard = [axiom for axiom in STANDARD_AXIOMS if axiom in self.graph[self.assessment.name].axioms]
        others = [name for name in assumed if name != SORRY]
        sentences = [f"Of Lean's three standard axioms it uses {quoted(standard) or 'none'}."]
        sentences += [f"It assumes {quoted(others, MOST_LISTED)}."] * bool(others)
        sentences += [f"It uses `{SORRY}`, from which anything follows."] * (SORRY in assumed)
        return [
            self._paragraph(
                " ".join(sentences + ["It uses no other."] * (not assumed))
                if standard or assumed
                else "It uses no axiom."
            )
        ]

    def _trusted(self) -> list[Block]:
        graph, reasons = self.graph, self.dossiers.reasons
        members = {member.name for member in self.assessment.members}
        trusted = graph.in_source_order((reasons.meaning.keys() | reasons.assumptions) - members)
        blocks: list[Block] = []
        if ours := [name for name in trusted if not graph.home(name)]:
            warning = f"{counted(len(ours), 'declaration')} of the project itself, trusted without review: "
            names = self.entries.sentence(f"{quoted(ours, MOST_LISTED)}.")
            blocks.append(Paragraph([Inline("strong", warning, tone="warning"), *names]))
        if overruled := self.assessment.overruled:
            warning = "A reviewer objected to what is now trusted: "
            names = self.entries.sentence(f"{quoted(overruled, MOST_LISTED)}.")
            blocks.append(Paragraph([Inline("strong", warning, tone="warning"), *names]))
        for library in sorted({graph.home(name) for name in trusted} - {""}):
            used = [name for name in trusted if graph.home(name) == library]
            blocks.append(self._paragraph(f"From {library}: {quoted(used, MOST_LISTED)}."))
        prefixes = graph.standing.trust.prefixes
        summary = (
            f"The trusted prefixes are {listed(prefixes, len(prefixes))}."
            if prefixes
            else "No prefix is trusted."
        )
        blocks.append(self._paragraph(summary + " The statement rests on nothing trusted." * (not trusted)))
        return blocks + [self._paragraph(proposal_words(mark)) for mark in graph.standing.proposals]

    def _hazards(self) -> Iterator[Block]:
        for kind, group in groupby(self.assessment.hazards, key=lambda hazard: hazard.kind):
            hazards = list(group)
            if kind == "auto-bound" and len(hazards) > _MOST_SPELT_OUT:
                yield Field(kind, [self._auto_bound(hazards)], "warning")
                continue
            blocks: list[Block] = [*map(self._hazard, hazards[:MOST_LISTED])]
            if rest := len(hazards[MOST_LISTED:]):
                blocks.append(self._paragraph(f"And {rest:,} more, which the JSON of this report lists."))
            yield Field(kind, blocks, hazard_tone(hazards[0]))

    def _hazard(self, hazard: Hazard) -> Paragraph:
        path = [Inline("br", ""), *self.dossiers.path(hazard.path)] if hazard.path[1:] else []
        name = [self.entries.link(hazard.name), Inline("text", ": ")]
        return Paragraph([*name, *self.entries.sentence(hazard.explanation), *path])

    def _auto_bound(self, hazards: list[Hazard]) -> Paragraph:
        """Some projects bind nearly every variable so. A misspelt name is likeliest among the longest."""
        names = {name for hazard in hazards for name in self.graph[hazard.name].auto_bound}
        longest_first = sorted(names, key=lambda name: (-len(name), name))
        opening = f"{counted(len(hazards), 'declaration')} use variables that their text never binds: "
        inlines = [piece for name in longest_first for piece in (Inline("text", ", "), Inline("code", name))]
        return Paragraph([Inline("text", opening), *inlines[1:], Inline("text", ". Each is marked below.")])

    def _table(self) -> Table:
        header = [[Inline("text", title)] for title in ("No.", "Declaration", "Status", "Approved by")]
        numbers = {member.name: str(number) for number, member in enumerate(self.readable, 1)}
        rows = [self._row(member, numbers.get(member.name, "")) for member in self.assessment.members]
        return Table(["right", "left", "left", "left"], [header, *rows])

    def _row(self, member: Member, number: str) -> list[list[Inline]]:
        approvers = ", ".join(each.by for each in self.graph.standing.approvals(self.graph[member.name]))
        name = [self.entries.link(member.name), *[Inline("em", " key")] * member.key]
        status = (
            Inline("text", "✗ cannot be approved", tone="bad")
            if member.name == SORRY
            else self.dossiers.status(member)
        )
        notes = [
            piece
            for note in member_notes(member)
            for piece in (Inline("br", ""), *self.entries.sentence(note))
        ]
        return [[Inline("text", number)], name, [status, *notes], [Inline("text", approvers)]]
