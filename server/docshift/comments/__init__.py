"""Parse, render and infer doc conventions."""
