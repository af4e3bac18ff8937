/-!
# Prime numbers

We define the primes, show that primality can be decided by a finite search, and prove
Euclid's lemma. As usual, $d \mid n$ means that $n = dk$ for some number $k$.
-/

namespace Primes

/-- A number $p$ is **prime** if $p \ge 2$ and its only divisors are $1$ and $p$. -/
def Prime (p : Nat) : Prop :=
  2 ≤ p ∧ ∀ d, d ∣ p → d = 1 ∨ d = p

variable {p : Nat}

/-- Every prime is at least $2$. -/
theorem Prime.two_le (hp : Prime p) : 2 ≤ p :=
  hp.1

/-- Every prime is positive. -/
theorem Prime.pos (hp : Prime p) : 0 < p :=
  Nat.lt_of_lt_of_le Nat.zero_lt_two hp.two_le

/-- No prime divides $1$. -/
theorem Prime.not_dvd_one (hp : Prime p) : ¬ p ∣ 1 := fun h =>
  Nat.ne_of_gt hp.two_le (Nat.dvd_one.mp h)

/-- If one prime divides another, then the two are equal. -/
theorem Prime.eq_of_dvd {q : Nat} (hp : Prime p) (hq : Prime q) (h : p ∣ q) : p = q :=
  (hq.2 p h).resolve_left (Nat.ne_of_gt hp.two_le)

/-- A number $p \ge 2$ is prime exactly when no $d$ with $2 \le d < p$ divides it. -/
theorem prime_iff_no_divisor : Prime p ↔ 2 ≤ p ∧ ∀ d < p, 2 ≤ d → ¬ d ∣ p := by
  refine and_congr_right fun hp => ⟨fun h d _ _ hd => ?_, fun h d hd => ?_⟩
  · have := h d hd
    omega
  · have : 0 < d := Nat.pos_of_dvd_of_pos hd (by omega)
    have : d ≤ p := Nat.le_of_dvd (by omega) hd
    have : ¬ (d < p ∧ 2 ≤ d) := fun ⟨hlt, hle⟩ => h d hlt hle hd
    omega

/-- Primality is decidable: by `prime_iff_no_divisor`, finitely many trial divisions
settle it. -/
instance Prime.decidable : Decidable (Prime p) :=
  decidable_of_iff _ prime_iff_no_divisor.symm

/-- A prime is coprime to every number that it does not divide. -/
theorem Prime.coprime_of_not_dvd {n : Nat} (hp : Prime p) (h : ¬ p ∣ n) :
    Nat.Coprime p n :=
  (hp.2 _ (Nat.gcd_dvd_left p n)).resolve_right fun e => h (e ▸ Nat.gcd_dvd_right p n)

/-- **Euclid's lemma.** A prime that divides $ab$ divides $a$ or divides $b$. -/
theorem Prime.dvd_or_dvd {a b : Nat} (hp : Prime p) (h : p ∣ a * b) : p ∣ a ∨ p ∣ b := by
  by_cases ha : p ∣ a
  · exact .inl ha
  · exact .inr ((hp.coprime_of_not_dvd ha).dvd_of_dvd_mul_left h)

end Primes
