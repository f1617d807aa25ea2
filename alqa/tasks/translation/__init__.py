"""Translation with sequence-to-sequence models."""
