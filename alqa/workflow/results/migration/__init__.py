"""Taking over the results that earlier releases stored, so that their rounds need not run again."""
