"""Score a model against labelled triples."""
