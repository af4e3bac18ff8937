"""Jinja2 and Typst templates."""
