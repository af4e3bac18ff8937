"""Makes the example's review again: three builds that tell a story. The opinions are model-written.

Run it after a change to the example, or to what the reader yields. It needs Lean.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SITE = Path(__file__).parents[1] / "site"

Edit = tuple[str, str, str]
"""A file, what it says today, and what it said before."""

IRRATIONAL = (SITE / "Primes/Irrational.lean").read_text(encoding="utf-8")
DESCENT = IRRATIONAL[IRRATIONAL.index("  rintro ⟨a, b, hb, h⟩") : IRRATIONAL.index("\n/-- In particular")]
WRONG_DEFINITION: list[Edit] = [
    ("Irrational", "∃ a b : Nat, 0 < b ∧ a ^ 2 = n * b ^ 2", "∃ a : Nat, a ^ 2 = n"),
    (
        "Irrational",
        DESCENT,
        "  rintro ⟨a, h⟩\n"
        "  obtain ⟨c, -, hc⟩ := hp.descent (a := a) (b := 1) (by omega)\n"
        "  exact hp.not_dvd_one ⟨c ^ 2, hc⟩\n",
    ),
]
OLD_NAME: list[Edit] = [
    ("Factorisation", text, text.replace("product", "prod"))
    for text in ("def product", "a * product l", "`product l`", "=> product", "[product,")
]
WEAKER_THEOREM: list[Edit] = [
    (
        "Factorisation",
        "theorem fundamental {n : Nat} (hn : 0 < n)",
        "theorem fundamental {n : Nat} (hn : 2 ≤ n)",
    ),
    ("Factorisation", "Every positive number has", "Every number above $1$ has"),
    ("Factorisation", "⟨.canonical n hn,", "⟨.canonical n (by omega),"),
]

OBJECTION = """[Primes/Irrational.lean:17](source:Primes.HasRationalSqrt#L17)
```lean
  ∃ a : Nat, a ^ 2 = n
```
This says that `n` is a perfect square. The docstring speaks of a fraction, so `Primes.sqrt_irrational` \
proves less than it claims."""


class Story:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def compile(self, edits: list[Edit]) -> None:
        shutil.copytree(SITE / "Primes", self.folder / "Primes", dirs_exist_ok=True)
        for module, today, before in edits:
            file = self.folder / "Primes" / f"{module}.lean"
            text = file.read_text(encoding="utf-8")
            if today not in text:
                sys.exit(f"{module}.lean no longer says: {today}")
            file.write_text(text.replace(today, before), encoding="utf-8")
        subprocess.run(["lake", "build", "--quiet"], cwd=self.folder, check=True)

    def run(self, *arguments: str) -> str:
        command = [sys.executable, "-m", "proofpress", *arguments]
        return subprocess.check_output(command, cwd=self.folder, encoding="utf-8")

    def approve(self, by: str, name: str, message: str = "") -> None:
        self.run("approve", f"Primes.{name}", "-m", message, "--as", by, *["--agent"] * ("agent" in by))

    def tell(self) -> None:
        first, second, agent = "Sample A", "Sample B", "Sample agent"
        self.compile(WRONG_DEFINITION + OLD_NAME + WEAKER_THEOREM)
        self.run("target", "Primes.unbounded", "Primes.fundamental", "Primes.sqrt_irrational", "--as", first)
        self.run("key", "Primes.fundamental", "Primes.Factorisation", "--as", first)
        self.approve(first, "Prime", "The bound `2 ≤ p` excludes 0 and 1, and `d` ranges over all divisors.")
        self.approve(first, "unbounded", "A prime above every number is the same as infinitely many.")
        self.approve(first, "prod")
        self.approve(first, "«term∏_»")
        self.approve(first, "fundamental")
        self.approve(second, "Prime")
        self.approve(second, "sqrt_irrational")
        self.approve(second, "Factorisation", "Sorting the factors makes uniqueness a plain equality.")
        self.run("comment", "Primes.HasRationalSqrt", "-m", OBJECTION, "--as", second)
        (objection,) = json.loads(self.run("show", "Primes.HasRationalSqrt", "--json"))["opinions"]

        self.compile(OLD_NAME + WEAKER_THEOREM)
        quote = f"> [**{second}**]({objection['address']}):\n> This says that `n` is a perfect square.\n\n"
        self.approve(agent, "HasRationalSqrt", quote + "It has a denominator now, and `0 < b` rules out 0/0.")
        self.approve(second, "HasRationalSqrt", "Now it is a fraction. Squaring makes its sign irrelevant.")

        self.compile([])
        self.approve(agent, "fundamental", "It now covers `n = 1`, whose witness is the empty list.")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        made = shutil.ignore_patterns(".lake", "_site", "log", "builds")
        folder = Path(shutil.copytree(SITE, Path(scratch, "site"), ignore=made))
        Story(folder).tell()
        for part in ("review/log", "review/builds"):
            shutil.rmtree(SITE / part)
            shutil.copytree(folder / part, SITE / part)


if __name__ == "__main__":
    main()
