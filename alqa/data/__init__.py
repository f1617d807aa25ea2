"""The catalogue of sources, their readers, and pools and test sets."""
