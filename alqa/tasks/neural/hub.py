"""Bringing a model's files next to the results, so that later jobs need no network."""

import shutil
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from safetensors import SafetensorError, safe_open

from alqa.core.errors import InputError

SETTINGS = ["*.json", "*.txt", "*.model", "*.spm"]
SAFETENSORS = "model*.safetensors"
PICKLES = "pytorch_model*.bin"
"""Only where a model has no safetensors. `transformers` reads tensors from them, and no code."""
LISTS_SUBFOLDERS = "modules.json"
"""It lists a sentence encoder's subfolders. They are not fetched, so an export leaves it out."""


def model_files(folder: Path) -> list[Path]:
    patterns = [*SETTINGS, SAFETENSORS if any(folder.glob(SAFETENSORS)) else PICKLES]
    files = sorted(path for path in folder.iterdir() if path.is_file())
    return [path for path in files if any(fnmatch(path.name, each) for each in patterns)]


def fetch_model(model: Path | str, out: Path) -> str:
    """Copy a folder, or a hub model (`name` or `name@revision`), and return its revision."""
    folder = model_folder(model)
    out.mkdir(parents=True)
    for path in model_files(folder):
        shutil.copyfile(path, out / path.name)
    return "local folder" if isinstance(model, Path) else folder.name


def copy_model(model: Path, out: Path) -> None:
    """Copy the files, for a saved learner that leaves its starting model as it is."""
    for path in model_files(model):
        if path.name != LISTS_SUBFOLDERS:
            shutil.copyfile(path, out / path.name)


def folder_of(model: str) -> Path:
    """The folder of a model that is given as a folder or by its name on the hub."""
    folder = Path(model).expanduser()
    return model_folder(folder if folder.is_dir() else model)


def model_folder(model: Path | str) -> Path:
    """Where a model's files are, once they have been found whole."""
    folder = model if isinstance(model, Path) else download(model)
    files = model_files(folder)
    weights = [path for path in files if path.suffix in (".safetensors", ".bin")]
    has_config = folder / "config.json" in files
    if not (has_config and weights):
        raise InputError(
            f"model '{model}' has no {SAFETENSORS if has_config else 'config.json'}: load it "
            "with transformers, write it with save_pretrained, and name that folder"
        )
    for path in weights:
        (check_pickle if path.suffix == ".bin" else check_weights)(path, model)
    return folder


def check_weights(path: Path, model: Path | str) -> None:
    try:
        with safe_open(path, "numpy"):
            pass
    except SafetensorError:
        raise InputError(f"model '{model}': {path} is damaged: fetch or save it again") from None


def check_pickle(path: Path, model: Path | str) -> None:
    import torch

    try:
        torch.load(path, map_location="meta", weights_only=True)
    except Exception:  # Broken bytes raise whatever the unpickler meets first.
        raise InputError(
            f"model '{model}': {path} is damaged, or holds more than weights: "
            "fetch it again, or save it as safetensors"
        ) from None


def download(model: str) -> Path:
    from huggingface_hub import snapshot_download

    name, _, revision = model.partition("@")
    fetch = partial(snapshot_download, name, ignore_patterns=["*/*"])
    try:
        first = fetch(revision=revision or None, allow_patterns=[*SETTINGS, SAFETENSORS])
        folder = Path(str(first))
        if not any(folder.glob(SAFETENSORS)):
            fetch(revision=folder.name, allow_patterns=PICKLES)
    except (OSError, ValueError) as error:
        raise InputError(
            f"model '{model}' is not a folder, and huggingface.co did not give it "
            f"({type(error).__name__}): check the name and the connection"
        ) from None
    return folder
