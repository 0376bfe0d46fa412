"""Judge a sentence against the code that it describes."""
