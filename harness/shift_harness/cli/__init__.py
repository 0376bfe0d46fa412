"""The `shift-harness` command."""
