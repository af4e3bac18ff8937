import Lean

/-! The constants that terms mention. -/

open Lean

namespace Proofpress

structure Mentions where
  /-- In the order in which they are met. -/
  names : Array Name := #[]
  named : Std.HashSet Name := .emptyWithCapacity 32
  /-- Addresses, since a term may be exponentially larger than its place in memory. -/
  visited : Std.HashSet Nat := .emptyWithCapacity 32

/-- A partial application is not marked as visited: that would cost more than walking it again. -/
unsafe def Mentions.add (found : Mentions) (term : @& Expr) (isEntered := false) : Mentions :=
  match term, isEntered with
  | .const name _, _ =>
    let ⟨names, named, visited⟩ := found
    if named.contains name then ⟨names, named, visited⟩ else ⟨names.push name, named.insert name, visited⟩
  | .mdata _ inner, _ | .proj _ _ inner, _ => found.add inner
  | .bvar _, _ | .fvar _, _ | .mvar _, _ | .sort _, _ | .lit _, _ => found
  | _, false =>
    let (⟨names, named, visited⟩, address) := (found, (ptrAddrUnsafe term >>> 3).toNat)
    if visited.contains address then ⟨names, named, visited⟩ else add ⟨names, named, visited.insert address⟩ term true
  | .app function argument, true => (found.add function (function matches .app ..)).add argument
  | .lam _ type body _, true | .forallE _ type body _, true => (found.add type).add body
  | .letE _ type value body _, true => ((found.add type).add value).add body

/-- As `getUsedConstants`, but for many terms, and quicker. It misses the structure of a primitive projection,
which is reached through the type of what is projected. -/
def constantsIn (terms : Array Expr) : Array Name := unsafe (terms.foldl (Mentions.add · ·) {}).names

def directReferences (info : ConstantInfo) : Array Name :=
  match info with
  | .inductInfo type => constantsIn #[info.type] ++ type.ctors
  | _ => constantsIn (#[info.type] ++ (info.value? (allowOpaque := true)).toArray)

end Proofpress
