"""The steps from a test in code to a clause in English. `analysis/clauses.py` runs them."""
