"""The training loop, and how an adapter is trained and evaluated."""
