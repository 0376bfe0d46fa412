"""The training loop, and how a workspace's adapter is trained and judged."""
