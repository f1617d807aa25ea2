"""Reading and checking a study, and the folders that it runs in."""
