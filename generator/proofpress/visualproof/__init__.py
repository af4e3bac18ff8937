"""A VisualProof site folder or saved graph, as the same Build and review. Nothing is written."""
