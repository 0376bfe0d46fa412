"""Find docs that no longer match their code, and fix them."""
