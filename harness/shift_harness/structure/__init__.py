"""The structural-information paper: swapped identifiers, and exemplars chosen by structure."""
