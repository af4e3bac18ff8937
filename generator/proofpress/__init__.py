"""Finds the definitions that a Lean theorem rests on, and publishes them."""
