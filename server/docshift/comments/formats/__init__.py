"""Read and render each format of doc comment."""
