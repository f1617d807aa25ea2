"""Taking over the results that format 1 stored, so that their rounds need not run again."""
