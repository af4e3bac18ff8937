"""The Build model and the questions asked of it. Pure."""
