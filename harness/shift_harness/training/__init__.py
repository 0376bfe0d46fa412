"""The papers' ways of training a model, on the product's training loop."""
