"""Style sheets and fonts."""
