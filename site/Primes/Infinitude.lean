import Primes.LeastFactor

/-!
# The infinitude of the primes

The number $n! + 1$ leaves remainder $1$ on division by each of $2, \dots, n$, so its
least factor is a prime greater than $n$. That prime need not be $n! + 1$ itself:

| $n$ | $n! + 1$ | least factor |
| --: | -------: | -----------: |
|   3 |        7 |            7 |
|   4 |       25 |            5 |
|   5 |      121 |           11 |
|   6 |      721 |            7 |
-/

namespace Primes

/-- The **factorial** $n! = 1 \cdot 2 \cdots n$, with $0! = 1$. -/
def factorial : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * factorial n

/-- We write `n !` for `factorial n`. -/
scoped notation:10000 n " !" => factorial n

/-- Every factorial is positive. -/
theorem factorial_pos (n : Nat) : 0 < n ! := by
  induction n with
  | zero => decide
  | succ n ih => exact Nat.mul_pos n.succ_pos ih

/-- Each of the numbers $1, \dots, n$ divides $n!$. -/
theorem dvd_factorial {d n : Nat} (hd : 0 < d) (h : d ≤ n) : d ∣ n ! := by
  induction n with
  | zero => omega
  | succ n ih =>
    rcases Nat.eq_or_lt_of_le h with rfl | hlt
    · exact Nat.dvd_mul_right _ _
    · exact Nat.dvd_trans (ih (by omega)) (Nat.dvd_mul_left _ _)

/-- For every $n$ there is a prime $p$ with $n < p \le n! + 1$. -/
theorem exists_prime_between (n : Nat) : ∃ p, Prime p ∧ n < p ∧ p ≤ n ! + 1 := by
  have hn : 2 ≤ n ! + 1 := Nat.succ_le_succ (factorial_pos n)
  have hp := leastFactor_prime hn
  have hd := leastFactor_dvd hn
  refine ⟨_, hp, Nat.lt_of_not_le fun h => ?_, Nat.le_of_dvd (by omega) hd⟩
  exact hp.not_dvd_one ((Nat.dvd_add_iff_right (dvd_factorial hp.pos h)).mpr hd)

/-- **Euclid's theorem.** There are infinitely many primes: every number is exceeded by
some prime. -/
theorem unbounded (n : Nat) : ∃ p, n < p ∧ Prime p := by
  obtain ⟨p, hp, hlt, _⟩ := exists_prime_between n
  exact ⟨p, hlt, hp⟩

end Primes
