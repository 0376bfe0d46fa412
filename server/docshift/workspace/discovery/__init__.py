"""Find a workspace's org, repository and source files, and ask git about them."""
