"""From a compiled Lake project to a Build."""
