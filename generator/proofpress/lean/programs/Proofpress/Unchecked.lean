import Proofpress.Notation
import Proofpress.Passages

/-! Which commands of a module may have run with the kernel's check switched off. -/

open Lean

namespace Proofpress

/-- Whether a command runs a macro or elaborator whose code names the switch. -/
def Grammar.runsSwitch (grammar : Grammar) (passage : Passage) : Bool :=
  let library := grammar.library
  passage.keyword.isNone && (grammar.rules.getD passage.kind #[]).any fun rule =>
    (library.env.find? rule.constant).any fun info => (quotedNames (valueOf info)).any isKernelSwitch

/-- The spans of the passages. `declares` tells whether a passage holds any declaration. -/
def Grammar.unchecked (grammar : Grammar) (options : Options) (passages : Array Passage) (declares : Passage → Bool) :
    Std.HashSet Span := Id.run do
  let mut byDefault := [`debug.skipKernelTC, `weak.debug.skipKernelTC].any (options.getBool ·)
  let mut found := {}
  for passage in passages do
    let runsSwitch := grammar.runsSwitch passage
    let isUnderSwitch := passage.scope.skipsKernel.getD byDefault && !passage.changesScope
    if runsSwitch || passage.namesSwitch || isUnderSwitch then found := found.insert passage.span
    -- It may have left the switch on.
    if runsSwitch && !declares passage then byDefault := true
  return found

end Proofpress
