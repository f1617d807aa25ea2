"""Which files make a source, and which reader they get. Formats are listed here."""

from pathlib import Path

READERS = "alqa.data.readers"

ITEMS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".xlsx": "excel",
    ".jsonl": "json_lines",
    ".json": "json_file",
    ".parquet": "parquet",
}
FORMATS = {
    "qa": ITEMS,
    "translation": ITEMS,
    "classification": {".csv": "features", ".tsv": "features"},
}
"""For each task, the reader of a single file by its suffix, which `.gz` may follow."""

DESCRIPTIONS = {
    "qa": f"one of {', '.join(ITEMS)}",
    "translation": f"one of {', '.join(ITEMS)}, or the common stem of two line-aligned files",
    "classification": "a table (.csv or .tsv)",
}


def reader_of(path: Path, task: str) -> str | None:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return f"{READERS}.{FORMATS[task][suffix]}" if suffix in FORMATS[task] else None


def with_ending(stem: Path, *endings: str) -> Path:
    """The first of these files that exists, plain or compressed; else the first."""
    paths = [Path(f"{stem}.{ending}{packed}") for ending in endings for packed in ("", ".gz")]
    return next(filter(Path.is_file, paths), paths[0])


def aligned_files(stem: Path, languages: tuple[str, str]) -> tuple[Path, ...]:
    return tuple(with_ending(stem, language) for language in languages)
