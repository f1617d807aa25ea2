"""The project's findings, from its committed runs: as a paper, and in the docs.

`text/` has the words. Every number, table and figure in them is filled in from `figures/`.
"""
