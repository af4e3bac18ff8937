"""What serves a project to agents and people."""
