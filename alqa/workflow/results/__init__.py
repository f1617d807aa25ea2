"""From finished rounds to published runs, and to the data files that a report is drawn from."""
