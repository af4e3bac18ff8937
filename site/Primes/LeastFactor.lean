import Primes.Basic

/-!
# The least factor

Every number $n \ge 2$ has a divisor greater than $1$, namely itself. We find the least
such divisor by trial division and show that it is prime.
-/

namespace Primes

/-- Trial division from $k$: the first of $k, k + 1, \dots, n - 1$ that divides $n$, or
$n$ itself if none does. The search ends because $n - k$ falls at each step. -/
def firstDivisor (n k : Nat) : Nat :=
  if n ≤ k then n else if k ∣ n then k else firstDivisor n (k + 1)
termination_by n - k
decreasing_by omega

/-- For $k \le n$, trial division from $k$ finds the least divisor of $n$ that is at
least $k$. -/
private theorem firstDivisor_spec {n k : Nat} (h : k ≤ n) :
    firstDivisor n k ∣ n ∧ k ≤ firstDivisor n k ∧
      ∀ d, k ≤ d → d ∣ n → firstDivisor n k ≤ d := by
  fun_induction firstDivisor n k with
  | case1 k hk => exact ⟨Nat.dvd_refl n, h, fun d _ _ => by omega⟩
  | case2 k _ hk => exact ⟨hk, Nat.le_refl k, fun d hd _ => hd⟩
  | case3 k _ hk ih =>
    obtain ⟨hdvd, hle, hmin⟩ := ih (by omega)
    refine ⟨hdvd, by omega, fun d hkd hd => hmin d ?_ hd⟩
    exact Nat.lt_of_le_of_ne hkd fun e => hk (e ▸ hd)

/-- The **least factor** of $n \ge 2$ is its least divisor greater than $1$. By
convention, $0$ and $1$ are their own least factors. -/
def leastFactor (n : Nat) : Nat :=
  firstDivisor n 2

/-- The least factor of $n \ge 2$ divides $n$. -/
theorem leastFactor_dvd {n : Nat} (hn : 2 ≤ n) : leastFactor n ∣ n :=
  (firstDivisor_spec hn).1

/-- No divisor $d \ge 2$ of $n \ge 2$ is smaller than the least factor of $n$. -/
theorem leastFactor_le {n d : Nat} (hn : 2 ≤ n) (hd : 2 ≤ d) (h : d ∣ n) :
    leastFactor n ≤ d :=
  (firstDivisor_spec hn).2.2 d hd h

/-- The least factor of $n \ge 2$ is prime, since any divisor of it also divides $n$. -/
theorem leastFactor_prime {n : Nat} (hn : 2 ≤ n) : Prime (leastFactor n) := by
  refine prime_iff_no_divisor.mpr ⟨(firstDivisor_spec hn).2.1, fun d hlt hd h => ?_⟩
  have := leastFactor_le hn hd (Nat.dvd_trans h (leastFactor_dvd hn))
  omega

end Primes
