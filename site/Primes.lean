import Primes.Basic
import Primes.LeastFactor
import Primes.Infinitude
import Primes.Factorisation
import Primes.Irrational
import Primes.Sieve

/-!
# Three theorems on prime numbers

We prove three classical facts about the primes: there are infinitely many of them
(`Primes.unbounded`), every positive number is a product of primes in exactly one way
(`Primes.fundamental`), and the square root of a prime is irrational
(`Primes.sqrt_irrational`). Throughout, *number* means natural number, and we assume
only the arithmetic of Lean's core library.

Two observations carry the arguments. The least divisor $d \ge 2$ of a number is prime,
which gives us primes when we need them; and a prime that divides a product divides one
of the factors, which tells us where they can occur. We close with the sieve of
Eratosthenes and a proof that it lists exactly the primes up to a given bound.
-/
