"""A target's brief: its report, for an agent that is to advise on it."""

import shlex

from proofpress.base.phrases import counted
from proofpress.document.dossier import VERSION_DIGITS
from proofpress.document.model import (
    Block,
    Bullets,
    EntryItem,
    Field,
    Inline,
    Item,
    Paragraph,
    Quote,
    SectionItem,
    prose_section,
)
from proofpress.document.report import Report

_TASK = (
    "Judge what each declaration of the review set says, and never its proof. They stand below in order, "
    "each after what it uses.",
    "Ask whether it says what its name and docstring claim: look for a wrong direction, an off-by-one, a "
    "missing or impossible hypothesis, and a value that is junk at an edge.",
    "Your opinion is advice. It is shown apart, and changes no status.",
)


class Brief(Report):
    def items(self, with_entries: bool = True) -> list[Item]:
        task: Block = Bullets([[Inline("text", each)] for each in (*_TASK, self._how())])
        opening = {
            "Your task": [task],
            "Without advice": self._unadvised(),
            "Open comments": self._comments(),
        }
        sections = [prose_section(*each) for each in opening.items()]
        sections += [each for each in super().items(with_entries) if isinstance(each, SectionItem)]
        for number, each in enumerate(sections, 1):
            each.section.number = str(number)
        for item in sections[-1].section.items:
            if isinstance(item, EntryItem) and item.decl.command:
                named = shlex.quote(
                    f"{item.decl.name}@{(self.graph[item.decl.name].version or '')[:VERSION_DIGITS]}"
                )
                command = f"proofpress approve {named} -m REASONS --as YOUR_NAME --agent"
                item.decl.command = None
                item.decl.review.append(Field("To advise", [Paragraph([Inline("code", command)])]))
        return list(sections)

    def _how(self) -> str:
        if self.graph.build.is_foreign:
            return "This review is VisualProof's, so give your advice there."
        return "Each has a command to approve it. To object, write comment in place of approve."

    def _unadvised(self) -> list[Block]:
        graph = self.graph
        names = [
            m.name for m in self.assessment.members if m.version and not graph.standing.advice(graph[m.name])
        ]
        if not names:
            return [
                self._paragraph("Every declaration that can take advice has some on its present version.")
            ]
        opening = f"No agent has advised on the present version of {counted(len(names), 'declaration')}:"
        return [self._paragraph(opening), Bullets([[self.entries.link(name)] for name in names])]

    def _comments(self) -> list[Block]:
        blocks: list[Block] = []
        for member in self.assessment.members:
            declaration = self.graph[member.name]
            for each in (each for each in self.graph.standing.on(declaration) if each.verdict == "comment"):
                who = [Inline("strong", each.by), Inline("text", f"{' (agent)' * each.agent} on ")]
                blocks.append(Paragraph([*who, self.entries.link(member.name), Inline("text", ":")]))
                blocks.append(Quote(self.dossiers.opinions.comment(each.comment, declaration)))
        return blocks or [self._paragraph("No comment stands on the review set as it is now.")]
