"""Per-workspace LoRA adapters: their store, selection, sharing and training."""
