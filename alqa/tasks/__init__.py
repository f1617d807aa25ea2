"""Tasks know models and text, and turn a model and a pool into evidence."""
