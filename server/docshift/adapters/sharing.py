"""Pass an adapter to a team, as a folder that PEFT and vLLM read too."""

from dataclasses import replace
from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load_file

from docshift.adapters import store
from docshift.adapters.card import CARD, Card, read_card, write_card
from docshift.adapters.selection import purpose_for
from docshift.adapters.store import Adapter
from docshift.atomic import replacing
from docshift.errors import ModelError, SettingsError, describe
from docshift.models.choice import KNOWN_MODELS
from docshift.models.files import TENSORS
from docshift.models.runtimes.lora import read_lora, write_weights
from docshift.models.runtimes.weights import Shape, is_plain_llama
from docshift.workspace.discovery.domain import Domain


def copy_adapter(source: Path, card: Card, target: Path) -> None:
    write_weights(target, load_file(source / TENSORS), card.model, card.alpha)
    write_card(target, card)


def export_adapter(adapter: Adapter, target: Path) -> None:
    if target.exists():
        raise SettingsError(f"{target}: exists already; name a new folder")
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as scratch:
        scratch.mkdir()
        copy_adapter(adapter.folder, adapter.card, scratch)
        for file in scratch.iterdir():  # safetensors makes its file private.
            file.chmod((scratch / CARD).stat().st_mode)


def _other_weights(card: Card) -> str:
    return f"it was trained on other weights ({card.model}); name that model with --model"


def refuse_before_download(source: Path, name: str) -> None:
    """Refuse an export whose model is known by name alone to differ from the chosen one."""
    try:
        card = read_card(source)
    except ModelError:
        return  # Importing it says what is wrong.
    if card.model != name and {card.model, name} <= set(KNOWN_MODELS):
        raise ModelError(f"{source}: {_other_weights(card)}")


def import_adapter(source: Path, domain: Domain, model: Path, name: str) -> Adapter:
    """Cache an exported adapter, if it was trained for this domain, model and prompt format."""
    if not (source / CARD).is_file():
        raise SettingsError(f"{source}: not a folder from `docshift adapters export`")
    try:
        card = read_card(source)
        theirs = card.purpose
        ours = purpose_for(domain, theirs.scope, theirs.folder, model)
        if theirs.name != ours.name:
            raise ModelError(f"it is for {theirs.name}; import it from inside that {theirs.scope}")
        if theirs.revision != ours.revision:
            raise ModelError(_other_weights(card))
        if theirs.prompt != ours.prompt:
            raise ModelError("it was trained for another release's prompts; train it again")
        with store.scratch_folder() as scratch:
            copy_adapter(source, replace(card, purpose=ours, model=name), scratch)
            if is_plain_llama(model):
                read_lora(scratch, Shape.of(model))
            return store.keep(scratch)
    except (ModelError, SafetensorError) as error:
        raise ModelError(f"{source}: {describe(error)}") from error
