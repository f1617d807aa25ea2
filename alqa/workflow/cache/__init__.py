"""Deciding which stored results still hold: their fingerprints, and early cut-off."""
