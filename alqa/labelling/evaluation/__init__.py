"""How good the model and the labels are, and whether to label more."""
