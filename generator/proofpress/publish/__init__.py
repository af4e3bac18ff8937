"""From a Document to HTML, Markdown, JSON and PDF, and the site."""
