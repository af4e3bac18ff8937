import Primes.Basic

/-!
# Square roots of primes

Irrationality can be stated without leaving the natural numbers, since for $b > 0$
$$\sqrt{n} = \frac{a}{b} \quad\Longleftrightarrow\quad a^2 = n b^2.$$
When $n$ is prime, every solution of this equation yields another with a smaller
denominator, so there can be no solution at all.
-/

namespace Primes

/-- The number $n$ has a **rational square root** if $a^2 = n b^2$ for some numbers $a$
and $b$ with $b > 0$. -/
def HasRationalSqrt (n : Nat) : Prop :=
  ∃ a b : Nat, 0 < b ∧ a ^ 2 = n * b ^ 2

/-- **Descent.** If $p$ is prime and $a^2 = p b^2$, then $a = pc$ for some $c$ with
$b^2 = p c^2$. -/
theorem Prime.descent {p a b : Nat} (hp : Prime p) (h : a ^ 2 = p * b ^ 2) :
    ∃ c, a = p * c ∧ b ^ 2 = p * c ^ 2 := by
  have hsq : p ∣ a * a := ⟨b ^ 2, by rw [← h, Nat.pow_two]⟩
  obtain ⟨c, rfl⟩ : p ∣ a := (hp.dvd_or_dvd hsq).elim id id
  refine ⟨c, rfl, Nat.eq_of_mul_eq_mul_left hp.pos ?_⟩
  rw [← h, Nat.mul_pow, Nat.pow_two p, Nat.mul_assoc]

/-- **Irrationality of $\sqrt{p}$.** The square root of a prime is irrational. -/
theorem sqrt_irrational {p : Nat} (hp : Prime p) : ¬ HasRationalSqrt p := by
  rintro ⟨a, b, hb, h⟩
  induction b using Nat.strongRecOn generalizing a with
  | ind b ih =>
    obtain ⟨c, -, hc⟩ := hp.descent h
    obtain ⟨d, rfl, hd⟩ := hp.descent hc
    have hpos : 0 < d := Nat.pos_of_mul_pos_left hb
    have : 2 * d ≤ p * d := Nat.mul_le_mul_right d hp.two_le
    exact ih d (by omega) c hpos hd

/-- In particular, $\sqrt{2}$ is irrational. -/
theorem sqrt_two_irrational : ¬ HasRationalSqrt 2 :=
  sqrt_irrational (by decide)

end Primes
