"""Each kind of figure, as a function from results to charts."""
