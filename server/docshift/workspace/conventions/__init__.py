"""What a repository's docs usually do, and what its linters ask for."""
