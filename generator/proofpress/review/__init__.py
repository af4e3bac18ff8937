"""The review folder: configuration, views and kept builds."""
