"""Save tensors and JSON metadata in one file, atomically."""

import json
import logging
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from docshift.atomic import replacing
from docshift.errors import DocshiftError, describe

Tensors = dict[str, torch.Tensor]


def save_checkpoint(path: Path, tensors: Tensors, metadata: dict[str, Any]) -> None:
    try:
        with replacing(path) as scratch:
            save_file(tensors, scratch, {"note": json.dumps(metadata)})
    except SafetensorError as error:
        raise DocshiftError(f"{path}: {describe(error)}") from error


def load_checkpoint(path: Path) -> tuple[Tensors, dict[str, Any]]:
    """Give nothing for a file that is missing or damaged, so that its work is done again."""
    try:
        return load_file(path), json.loads(safe_open(path, "pt").metadata()["note"])
    except FileNotFoundError:
        return {}, {}
    except (SafetensorError, ValueError, TypeError, KeyError) as error:
        logging.getLogger(__name__).warning("starting again: %s: %s", path, describe(error))
        return {}, {}
