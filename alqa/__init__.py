"""Active learning for question answering and translation."""
