"""Choosing what to label next, from a pool of short items or of long documents."""
