"""The first paper's ways of training a model, on the product's training loop."""
