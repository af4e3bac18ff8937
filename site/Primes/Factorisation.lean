import Primes.LeastFactor

/-!
# Unique factorisation

A factorisation of $n$ is an expression
$$n = p_1 p_2 \cdots p_k, \qquad p_1 \le p_2 \le \dots \le p_k,$$
in which every $p_i$ is prime. Fixing the order lets us state uniqueness as an equality.
We obtain a factorisation by repeatedly dividing out the least factor, and use Euclid's
lemma to show that there is no other.
-/

namespace Primes

/-- The **product** of a list of numbers. The empty product is $1$. -/
def product : List Nat → Nat
  | [] => 1
  | a :: l => a * product l

/-- We write `∏ l` for `product l`. -/
scoped prefix:75 "∏ " => product

/-- Every entry of a list divides the product of the list. -/
theorem dvd_product {a : Nat} {l : List Nat} (h : a ∈ l) : a ∣ ∏ l := by
  induction h with
  | head => exact Nat.dvd_mul_right _ _
  | tail _ _ ih => exact Nat.dvd_trans ih (Nat.dvd_mul_left _ _)

/-- A prime that divides a product of primes is one of them. -/
theorem Prime.mem_of_dvd_product {p : Nat} {l : List Nat} (hp : Prime p)
    (hl : ∀ q ∈ l, Prime q) (h : p ∣ ∏ l) : p ∈ l := by
  induction l with
  | nil => exact absurd h hp.not_dvd_one
  | cons q l ih =>
    obtain ⟨hq, hl⟩ := List.forall_mem_cons.mp hl
    exact List.mem_cons.mpr ((hp.dvd_or_dvd h).imp (hp.eq_of_dvd hq) (ih hl))

/-- A **factorisation** of $n$ is a nondecreasing list of primes whose product is $n$. -/
structure Factorisation (n : Nat) where
  /-- The factors, each repeated as often as it occurs. -/
  factors : List Nat
  /-- The factors are in nondecreasing order. -/
  sorted : factors.Pairwise (· ≤ ·)
  /-- Every factor is prime. -/
  prime : ∀ p ∈ factors, Prime p
  /-- The product of the factors is $n$. -/
  product_eq : ∏ factors = n

namespace Factorisation

/-- The entries of a factorisation of $n$ are exactly the primes that divide $n$. -/
theorem mem_factors {n p : Nat} (F : Factorisation n) :
    p ∈ F.factors ↔ Prime p ∧ p ∣ n := by
  obtain ⟨l, _, hl, rfl⟩ := F
  exact ⟨fun h => ⟨hl p h, dvd_product h⟩, fun ⟨hp, h⟩ => hp.mem_of_dvd_product hl h⟩

/-- The empty list is a factorisation of $1$. -/
def one : Factorisation 1 where
  factors := []
  sorted := by simp
  prime := by simp
  product_eq := rfl

/-- Let $p$ be the least factor of $n \ge 2$. Placing $p$ in front of a factorisation of
$n / p$ gives a factorisation of $n$. -/
def extend {n : Nat} (hn : 2 ≤ n) (F : Factorisation (n / leastFactor n)) :
    Factorisation n where
  factors := leastFactor n :: F.factors
  sorted := by
    refine List.pairwise_cons.mpr ⟨fun q hq => ?_, F.sorted⟩
    obtain ⟨hq, h⟩ := F.mem_factors.mp hq
    have hdvd := Nat.div_dvd_of_dvd (leastFactor_dvd hn)
    exact leastFactor_le hn hq.two_le (Nat.dvd_trans h hdvd)
  prime := by
    rw [List.forall_mem_cons]
    exact ⟨leastFactor_prime hn, F.prime⟩
  product_eq := by
    rw [product, F.product_eq, Nat.mul_div_cancel' (leastFactor_dvd hn)]

/-- The **canonical factorisation** of a positive number: divide out the least factor
until only $1$ remains. -/
def canonical (n : Nat) (hn : 0 < n) : Factorisation n :=
  if h : 2 ≤ n then
    extend h <| canonical (n / leastFactor n) <|
      Nat.div_pos (Nat.le_of_dvd hn (leastFactor_dvd h)) (leastFactor_prime h).pos
  else
    (show 1 = n by omega) ▸ one
termination_by n
decreasing_by exact Nat.div_lt_self hn (leastFactor_prime h).two_le

/-- If a factorisation of $n$ begins with $p$, then $p$ is the least factor of $n$. -/
theorem head_eq {n p : Nat} {l : List Nat} (F : Factorisation n) (hn : 2 ≤ n)
    (h : F.factors = p :: l) : p = leastFactor n := by
  obtain ⟨hp, hdvd⟩ := F.mem_factors.mp (h ▸ List.mem_cons_self)
  have hmem := F.mem_factors.mpr ⟨leastFactor_prime hn, leastFactor_dvd hn⟩
  rcases List.mem_cons.mp (h ▸ hmem) with e | hl
  · exact e.symm
  · exact Nat.le_antisymm (List.rel_of_pairwise_cons (h ▸ F.sorted) hl)
      (leastFactor_le hn hp.two_le hdvd)

/-- Only positive numbers have factorisations. -/
theorem pos {n : Nat} (F : Factorisation n) : 0 < n := by
  obtain ⟨l, -, hl, rfl⟩ := F
  induction l with
  | nil => decide
  | cons p l ih =>
    obtain ⟨hp, hl⟩ := List.forall_mem_cons.mp hl
    exact Nat.mul_pos hp.pos (ih hl)

/-- Any two factorisations of a number are equal. Both begin with its least factor, which
we cancel before applying induction. -/
theorem unique {n : Nat} (F G : Factorisation n) : F = G := by
  suffices h : F.factors = G.factors by cases F; cases G; congr
  have same {n p} (F G : Factorisation n) (h : p ∈ F.factors) : p ∈ G.factors :=
    G.mem_factors.mpr (F.mem_factors.mp h)
  induction hF : F.factors generalizing n with
  | nil =>
    refine (List.eq_nil_iff_forall_not_mem.mpr fun p hp => ?_).symm
    simpa [hF] using same G F hp
  | cons p l ih =>
    have hmem : p ∈ F.factors := hF ▸ List.mem_cons_self
    obtain ⟨hp, hdvd⟩ := F.mem_factors.mp hmem
    have hn : 2 ≤ n := Nat.le_trans hp.two_le (Nat.le_of_dvd F.pos hdvd)
    obtain ⟨q, m, hG⟩ := List.exists_cons_of_ne_nil (List.ne_nil_of_mem (same F G hmem))
    obtain rfl : p = q := (F.head_eq hn hF).trans (G.head_eq hn hG).symm
    have cancel {l} (H : Factorisation n) (h : H.factors = p :: l) :
        ∃ T : Factorisation (n / p), T.factors = l := by
      obtain ⟨_, hs, hl, rfl⟩ := H
      subst h
      exact ⟨⟨l, hs.of_cons, (List.forall_mem_cons.mp hl).2,
        (Nat.mul_div_cancel_left _ hp.pos).symm⟩, rfl⟩
    obtain ⟨F', hF'⟩ := cancel F hF
    obtain ⟨G', hG'⟩ := cancel G hG
    rw [hG, ih F' G' hF', hG']

end Factorisation

/-- **The fundamental theorem of arithmetic.** Every positive number has exactly one
factorisation into primes. -/
theorem fundamental {n : Nat} (hn : 0 < n) :
    ∃ F : Factorisation n, ∀ G : Factorisation n, G = F :=
  ⟨.canonical n hn, fun G => G.unique _⟩

end Primes
