"""The templates, scripts and style sheets, of which a review folder may replace any."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError
from proofpress.base.files import read_text
from proofpress.document import model
from proofpress.publish import wording
from proofpress.publish.resources import STYLES, TEMPLATES, design_digest
from proofpress.publish.shelf import Shelf

if TYPE_CHECKING:
    import jinja2


@dataclass(frozen=True)
class Design:
    templates: Mapping[str, str] = field(default_factory=dict)
    styles: Mapping[str, str] = field(default_factory=dict)
    """Both by file name. A style sheet that replaces none is added after the others."""
    shelf: Shelf = field(default_factory=lambda: Shelf(None))
    """Where figures come from."""

    @property
    def overrides(self) -> str:
        """A hash of them, or empty if there are none."""
        return digest_of(self.templates, self.styles) if self.templates or self.styles else ""

    @property
    def digest(self) -> str:
        return design_digest() + self.overrides

    def source(self, name: str) -> str:
        return self.templates[name] if name in self.templates else read_text(TEMPLATES / name)

    def style(self, *names: str) -> str:
        added = (name for name in self.styles if not (STYLES / name).is_file())
        return "\n".join(
            self.styles[n] if n in self.styles else read_text(STYLES / n) for n in (*names, *added)
        )

    def render(self, template: str, **values: object) -> str:
        try:
            return self._environment.get_template(template).render(values)
        except Exception as error:
            if not self.templates:
                raise
            place = f"templates/{getattr(error, 'name', None) or template}"
            line = f":{error.lineno}" if hasattr(error, "lineno") else ""
            raise InputError(
                f"{place}{line} cannot be rendered with the review folder's templates: {error}"
            ) from None

    @cached_property
    def _environment(self) -> "jinja2.Environment":
        import jinja2.sandbox

        ours = jinja2.FileSystemLoader(TEMPLATES)
        loaders = [jinja2.DictLoader(dict(self.templates)), ours, jinja2.PrefixLoader({"default": ours})]
        # A review folder may come from a stranger, and is read where no project code is run.
        environment = (
            jinja2.sandbox.ImmutableSandboxedEnvironment if self.templates else jinja2.Environment
        )(
            loader=jinja2.ChoiceLoader(loaders),
            autoescape=lambda name: not (name or "").endswith((".md", ".txt")),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        # Not the module, through which a template could reach others.
        environment.globals["wording"] = {name: getattr(wording, name) for name in wording.FOR_TEMPLATES}
        environment.filters["json"] = lambda value: msgspec.json.encode(value).decode()
        for kind in (model.Entry, model.Note, model.Section):
            environment.tests[kind.__name__.lower()] = lambda part, kind=kind: isinstance(part, kind)
        return environment


DEFAULT = Design()
