"""A search index in the cache, on SQLite's FTS5."""
