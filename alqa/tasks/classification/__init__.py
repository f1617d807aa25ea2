"""Classification of feature vectors with linear models."""
