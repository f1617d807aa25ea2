"""A project's model: training, calibrating, saving, and predicting with it."""
