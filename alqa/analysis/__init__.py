"""Statistics, tables, figures and the report, from a study's data files alone."""
