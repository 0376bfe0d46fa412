"""What is stored about a workspace's files. Only this package has SQL."""
