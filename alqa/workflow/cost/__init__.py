"""Estimates of the memory, disk and time that jobs take."""
