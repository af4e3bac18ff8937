import Lean

/-! Searches in syntax trees. -/

open Lean

namespace Proofpress

/-- Byte offsets into a text whose line ends are LF. -/
abbrev Span := Nat × Nat

def spanOf? (stx : Syntax) : Option Span :=
  stx.getRange?.map fun range => (range.start.byteIdx, range.stop.byteIdx)

def Span.encloses (outer inner : Span) : Bool := outer.1 ≤ inner.1 && inner.2 ≤ outer.2

/-- The outermost nodes that satisfy a test, outside quotations. -/
@[specialize] partial def outermost (test : Syntax → Bool) (stx : Syntax) (found : Array Syntax := #[]) : Array Syntax :=
  if test stx then found.push stx else match stx with
    | .node _ kind children =>
      if kind != nullKind && stx.isQuot then found else children.foldl (fun found child => outermost test child found) found
    | _ => found

partial def kindsIn (stx : Syntax) (skip : Syntax → Bool := fun _ => false) : Array Name :=
  (go {} stx).toArray
where go (kinds : Std.HashSet Name) : Syntax → Std.HashSet Name
  | stx@(.node _ kind children) => if skip stx then kinds else children.foldl go (kinds.insert kind)
  | .ident .. => kinds.insert identKind
  | _ => kinds

/-- The identifiers that are looked up in a scope, which a field after a dot is not. -/
partial def namesIn (stx : Syntax) (skip : Syntax → Bool := fun _ => false) : Array Name :=
  (go {} stx).toArray
where go (names : NameSet) (stx : Syntax) : NameSet :=
  open Parser in
  if stx.isIdent then names.insert stx.getId
  else if skip stx || [``Term.dotIdent, ``Term.structInstLVal, ``Command.declId].contains stx.getKind then names
  else if stx.isOfKind ``Term.proj then go names stx[0]
  else if stx.isOfKind ``Term.pipeProj then go (go names stx[0]) stx.getArgs.back!
  else if stx.isOfKind ``Term.namedArgument then go names stx[3]
  else stx.getArgs.foldl go names

end Proofpress
