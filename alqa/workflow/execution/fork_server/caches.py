"""What every job would work out anew from the code alone, and so the server does once."""

from alqa.core.files import PACKAGE
from alqa.tasks.catalogue import all_keys
from alqa.versions.code import is_wiring, parse
from alqa.versions.table import committed_hashes, declared_versions

OF_ROUNDS = ("core", "loop", "strategies", "tasks")


def fill() -> None:
    all_keys()
    declared_versions()
    committed_hashes()
    for path in (path for part in OF_ROUNDS for path in (PACKAGE / part).rglob("*.py")):
        if not is_wiring(path):
            parse(path)


def fill_for_models() -> None:
    """Transformers compiles the renamings of all its architectures as it loads a first model."""
    from transformers.conversion_mapping import get_checkpoint_conversion_mapping

    get_checkpoint_conversion_mapping("legacy")
