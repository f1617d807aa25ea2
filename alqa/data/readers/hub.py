"""Data sets on the Hugging Face hub."""

from collections.abc import Iterator

import datasets
import pyarrow as pa
import pyarrow.compute as pc

from alqa.core.errors import InputError
from alqa.core.items import Issues
from alqa.data.readers.records import BATCH_ROWS
from alqa.data.source import Source


def load(source: Source) -> datasets.Dataset:
    """The source's split, memory-mapped from the cache of `datasets`."""
    assert source.hub
    try:
        return datasets.load_dataset(source.hub.dataset, source.hub.config, split=source.hub.split)
    except Exception as error:  # the hub, its HTTP client and Arrow share no narrower class
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise unavailable(source, reason) from error


def unavailable(source: Source, reason: str) -> InputError:
    return InputError(
        f"source '{source.name}': could not get {source.hub} from the Hugging Face hub ({reason}): "
        f"try again, or put {' and '.join(map(str, source.files))} in place"
    )


def read(source: Source, issues: Issues) -> Iterator[pa.Table]:
    """Sentence pairs: a column a language, bare or inside `translation`."""
    dataset = load(source)
    prefix = "translation." if "translation" in dataset.column_names else ""
    names = [prefix + language for language in source.languages or ()]
    for batch in dataset.with_format("arrow").iter(BATCH_ROWS):
        batch = batch.flatten()
        if missing := set(names) - set(batch.column_names):
            raise unavailable(source, f"it has no column '{min(missing)}'")
        sides = [pc.utf8_trim_whitespace(batch[name].fill_null("")) for name in names]
        yield pa.table([pa.nulls(len(batch)), *sides], schema=source.schema)
