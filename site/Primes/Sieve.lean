import Primes.LeastFactor

/-!
# The sieve of Eratosthenes

Write down the numbers from $2$ to $n$ and visit them in order. On reaching a number $d$
that is still standing, strike out
$$d^2, \quad d^2 + d, \quad d^2 + 2d, \quad \dots$$
We show that the numbers left at the end are exactly the primes up to $n$.
-/

namespace Primes.Sieve

/-- `Strikes d m` says that $m$ is reached from $d^2$ in steps of $d$. -/
inductive Strikes (d : Nat) : Nat → Prop
  /-- The first number that $d$ strikes is its square. -/
  | square : Strikes d (d * d)
  /-- Having struck $m$, it goes on to strike $m + d$. -/
  | step {m : Nat} : Strikes d m → Strikes d (m + d)

/-- The numbers that $d$ strikes are its multiples from $d^2$ onwards. -/
theorem strikes_iff {d m : Nat} : Strikes d m ↔ d ∣ m ∧ d * d ≤ m := by
  constructor
  · intro h
    induction h with
    | square => exact ⟨Nat.dvd_mul_right d d, Nat.le_refl _⟩
    | step _ ih => exact ⟨Nat.dvd_add ih.1 (Nat.dvd_refl d), by omega⟩
  · rintro ⟨hdvd, hle⟩
    obtain ⟨k, hk⟩ := Nat.dvd_sub hdvd (Nat.dvd_mul_right d d)
    obtain rfl : m = d * d + d * k := by omega
    clear hdvd hle hk
    induction k with
    | zero => exact .square
    | succ k ih => rw [Nat.mul_succ, ← Nat.add_assoc]; exact ih.step

/-- Whether $d$ strikes $m$ is decidable, by `strikes_iff`. -/
instance Strikes.decidable {d m : Nat} : Decidable (Strikes d m) :=
  decidable_of_iff _ strikes_iff.symm

/-- A number $m \ge 2$ is prime exactly when no smaller prime strikes it. Indeed, a
composite number is struck by its least factor. -/
theorem prime_iff_not_struck {m : Nat} :
    Prime m ↔ 2 ≤ m ∧ ∀ p < m, Prime p → ¬ Strikes p m := by
  rw [prime_iff_no_divisor]
  refine and_congr_right fun hm => ⟨fun h p hlt hp hs => ?_, fun h d hlt hd hdvd => ?_⟩
  · exact h p hlt hp.two_le (strikes_iff.mp hs).1
  · have hle := leastFactor_le hm hd hdvd
    obtain ⟨e, he⟩ := hdvd
    have h2 : 2 ≤ e := by rcases e with _ | _ | e <;> omega
    have hle' := leastFactor_le hm h2 (he ▸ Nat.dvd_mul_left e d)
    refine h _ (by omega) (leastFactor_prime hm) (strikes_iff.mpr ?_)
    exact ⟨leastFactor_dvd hm, Nat.le_trans (Nat.mul_le_mul hle hle') (by omega)⟩

/-- `standing n k` lists those of $2, \dots, n$ that are still standing once the sieve
has visited every number below $k$. -/
def standing (n : Nat) : Nat → List Nat
  | 0 => List.range' 2 (n - 1)
  | k + 1 =>
    let l := standing n k
    if k ∈ l then l.filter (¬ Strikes k ·) else l

/-- **The invariant of the sieve.** At stage $k$, a number between $2$ and $n$ is standing
exactly when no prime below $k$ strikes it. -/
theorem mem_standing {n k m : Nat} :
    m ∈ standing n k ↔ 2 ≤ m ∧ m ≤ n ∧ ∀ p < k, Prime p → ¬ Strikes p m := by
  induction k generalizing m with
  | zero => simp [standing, List.mem_range'_1]; omega
  | succ k ih =>
    have hk : k ∈ standing n k ↔ Prime k ∧ k ≤ n := by
      rw [ih, prime_iff_not_struck (m := k), and_assoc, and_comm (a := k ≤ n)]
    have hle (h : Strikes k m) : k ≤ m :=
      Nat.le_trans (Nat.le_mul_self k) (strikes_iff.mp h).2
    simp only [standing, Nat.forall_lt_succ_right]
    split
    next h => simp [ih, (hk.mp h).1, and_assoc]
    next h =>
      refine ih.trans (and_congr_right fun _ => and_congr_right fun hn => ?_)
      exact (and_iff_left fun hp hs => h (hk.mpr ⟨hp, Nat.le_trans (hle hs) hn⟩)).symm

/-- The **output of the sieve**: the numbers left standing at the end. -/
def primesUpTo (n : Nat) : List Nat :=
  standing n n

/-- **Correctness of the sieve.** It returns exactly the primes $p \le n$. -/
theorem mem_primesUpTo {n p : Nat} : p ∈ primesUpTo n ↔ Prime p ∧ p ≤ n := by
  rw [primesUpTo, mem_standing]
  constructor
  · rintro ⟨hp, hn, h⟩
    exact ⟨prime_iff_not_struck.mpr ⟨hp, fun q hq => h q (by omega)⟩, hn⟩
  · refine fun ⟨hp, hn⟩ => ⟨hp.two_le, hn, fun q _ hq hs => ?_⟩
    obtain ⟨hdvd, hle⟩ := strikes_iff.mp hs
    obtain rfl := hq.eq_of_dvd hp hdvd
    have := Nat.mul_le_mul_right q hq.two_le
    have := hq.pos
    omega

/-- There are ten primes up to $30$, and the sieve finds them in order. -/
theorem primesUpTo_thirty : primesUpTo 30 = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29] := by
  decide +kernel

end Primes.Sieve
