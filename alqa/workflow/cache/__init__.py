"""Deciding which stored results still hold: versions, fingerprints and early cut-off."""
