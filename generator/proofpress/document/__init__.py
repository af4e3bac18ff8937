"""From a Build and a view to a Document. Pure."""
