import Lean

open Lean Elab Command

namespace Generated

inductive Suit | hearts | spades
  deriving DecidableEq, Repr, Ord

theorem suits_differ : compare Suit.hearts Suit.spades = .lt := rfl

def usual : Nat := 3

@[ext] structure Card where
  suit : Suit
  rank : Nat := usual
  deriving BEq

theorem ext_user (a b : Card) (h : a.suit = b.suit) (k : a.rank = b.rank) : a = b := Card.ext h k

structure Map where
  run : Nat → Nat
instance mapAsFunction : CoeFun Map fun _ => Nat → Nat := ⟨Map.run⟩
theorem applied (f : Map) : f 0 = f 0 := rfl
theorem projected (f : Map) : f.run 0 = f.run 0 := rfl

def seed : Nat := 9

macro "pair" : command =>
  `(def $(mkIdent `first) : Nat := seed
    def $(mkIdent `second) : Nat := $(mkIdent `first) + 1)
pair
theorem second_eq : second = 10 := rfl

-- Made with no place in the text, under names like those that Lean gives to its own.
run_cmd liftCoreM do
  let define (name : Name) := addDecl <| .defnDecl {
    name, levelParams := [], type := mkConst ``Nat, value := mkConst ``seed, hints := .abbrev, safety := .safe }
  define `Generated.unplaced
  define `Generated.Suit.below
  define `Generated._concealed
theorem unplaced_eq : unplaced = 9 := rfl
theorem below_eq : Suit.below = 9 := rfl
theorem concealed_eq : _concealed = 9 := rfl

-- A twin that borrows the place of its original.
def original : Nat := 1
run_cmd liftCoreM do
  addDecl <| .defnDecl {
    name := `Generated.twin, levelParams := [], type := mkConst ``Nat, value := mkConst ``seed,
    hints := .abbrev, safety := .safe }
  addDeclarationRanges `Generated.twin (← findDeclarationRanges? ``original).get!

def step : Nat := 1
partial def forever (n : Nat) : Nat := forever (n + step)
theorem forever_refl : forever 0 = forever 0 := rfl

def limit : Nat := 5
coinductive Always : Nat → Prop
  | next {n} : n < limit → Always n → Always n
theorem always_refl : Always 0 = Always 0 := rfl

mutual
def ping : Nat := 1
def pong : Nat := 2
end

initialize counter : IO.Ref Nat ← do IO.println "noise from an initialiser"; IO.mkRef 0

end Generated
