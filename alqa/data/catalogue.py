"""The sources known by name, and finding those of a user. Quick, offline and read-only."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from alqa.core.errors import InputError, suggest
from alqa.core.task import Task
from alqa.data.formats import READERS, aligned_files, described, reader_of, with_ending
from alqa.data.intents_and_fields import GITHUB, field_sets, intent_sets
from alqa.data.source import Download, HubSplit, Source

DEMO = Path(__file__).parent / "demo"
DEMO_CREDIT = "Model-written and model-labelled for this project; not real data"

MRQA_URL = "https://s3.us-east-2.amazonaws.com/mrqa/release/v2"
BIOASQ_URL = "http://participants-area.bioasq.org/MRQA2019/"
MRQA_FILES = {  # checksums and sizes from the README of the shared task
    "train/SQuAD": ("efd6a551d2697c20a694e933210489f8", 86_588),
    "train/NewsQA": ("182f4e977b849cb1dbfb796030b91444", 74_160),
    "train/SearchQA": ("612245315e6e7c4d8446e5fcc3dc1086", 117_384),
    "train/NaturalQuestionsShort": ("e27d27bf7c49eb5ead43cef3f41de6be", 104_071),
    "dev/SQuAD": ("05f3f16c5c31ba8e46ff5fa80647ac46", 10_507),
    "dev/NewsQA": ("5c188c92a84ddffe2ab590ac7598bde2", 4_212),
    "dev/SearchQA": ("9217ad3f6925c384702f2a4e6d520c38", 16_980),
    "dev/NaturalQuestionsShort": ("c0347eebbca02d10d1b07b9a64efe61d", 12_836),
    "dev/BioASQ": ("70752a39beb826a022ab21353cb66e54", 1_504),
    "dev/DROP": ("070eb2ac92d2b2fc1b99abeda97ac37a", 1_503),
    "dev/TextbookQA": ("8b52d21381d841f8985839ec41a6c7f7", 1_503),
    "dev/RelationExtraction": ("266be75954fcb31b9dbfa9be7a61f088", 2_948),
}
MRQA_AUTHORS = {
    "SQuAD": "Rajpurkar et al. 2016",
    "NewsQA": "Trischler et al. 2017",
    "SearchQA": "Dunn et al. 2017",
    "NaturalQuestionsShort": "Kwiatkowski et al. 2019",
    "BioASQ": "Tsatsaronis et al. 2015",
    "DROP": "Dua et al. 2019",
    "TextbookQA": "Kembhavi et al. 2017",
    "RelationExtraction": "Levy et al. 2017",
}
EARLY_MRQA_URL = "https://github.com/seanie12/mrqa-serving"

WMT14_TRAIN = {"de": (4_508_785, 1.36e9), "fr": (40_836_715, 14.75e9)}  # from the hub's card
DOMAINS_URL = "https://github.com/roeeaharoni/unsupervised-domain-clusters"
DOMAINS_ON_HUB = {
    "medical": "ahazeemi/opus-medical-en-de",
    "it": None,
    "law": "ahazeemi/opus-law-en-de-new",
}
OPUS_SAMPLES_URL = "https://github.com/Sethjsa/LLM-Dom-Ad"
OPUS_CORPORA = {"medical": "EMEA", "it": "KDE4", "law": "JRC-Acquis"}
MESSAGES = {"postgres": ("PostgreSQL", "postgresql-15"), "gcc": ("GCC", "gcc-12-locales")}
TICO19 = Download(
    f"{GITHUB}/tico-19/tico-19.github.io/aa575632544df19a19f1eaee928713dec4d3ec24"
    "/data/TM/all.en-fr.tmx",
    "795a3bee788f0b616a4ca89f9cb0921a",
)


def locate(name: str, task: Task, data_dir: Path, study_dir: Path) -> Source:
    """The source that a study means by `name`: an entry of the catalogue, or a user's path."""
    data_dir, wanted = data_dir.absolute(), task.experiment.task
    try:
        known = []
        for meant_for, entries in SOURCES_BY_TASK.items():
            for source in entries(data_dir, task):
                if source.name == name:
                    return checked(source, meant_for)
                known += [source.name] if meant_for == wanted else []
        return users_source(name, task, [study_dir.absolute(), Path.cwd(), data_dir], known)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}: check the path") from None


def question_answering(data_dir: Path, task: Task) -> Iterator[Source]:
    def mrqa(name: str) -> Source:
        files = (data_dir / f"{name}.jsonl.gz",)
        credit = f"{MRQA_AUTHORS[Path(name).name]}; MRQA 2019 (Fisch et al.)"
        return Source(name, task, f"{READERS}.json_lines", files, credit=credit)

    for file, (checksum, size) in MRQA_FILES.items():
        url = BIOASQ_URL if file == "dev/BioASQ" else f"{MRQA_URL}/{file}.jsonl.gz"
        yield replace(mrqa(f"mrqa/{file}"), download=Download(url, checksum), size=size)
    for name in ("DROP", "RelationExtraction"):
        source = mrqa(f"mrqa/early/{name}")
        advice = f"get {name} from {EARLY_MRQA_URL} and save it as {source.files[0]}"
        yield source if source.present else replace(source, advice=advice)
    files = (DEMO / "qa.json",)
    yield Source("demo/qa", task, f"{READERS}.json_file", files, size=205, credit=DEMO_CREDIT)


def translation(data_dir: Path, task: Task) -> Iterator[Source]:
    def english_and(other: str) -> tuple[str, str]:
        """In either direction."""
        return (other, "en") if task.languages == (other, "en") else ("en", other)

    def corpus(
        name: str,
        other: str,
        credit: str,
        hub: HubSplit | None = None,
        stem: Path | None = None,
        origin: str = f"the archive linked at {DOMAINS_URL}",
    ) -> Source:
        languages = english_and(other)
        files = aligned_files(stem or data_dir / name, languages)
        missing = [str(path) for path in files if not path.is_file()]
        source = Source(name, task, f"{READERS}.aligned", files, credit=credit, languages=languages)
        if not missing:
            return source
        if len(missing) == 1:
            return replace(source, advice=f"{missing[0]} is missing: put it beside its translation")
        if hub:
            return replace(source, reader=f"{READERS}.hub", hub=hub)
        return replace(source, advice=f"get {origin} and put {' and '.join(missing)} in place")

    for other in ("de", "fr"):
        for split in ("train", "validation", "test"):
            hub = HubSplit("wmt/wmt14", split, f"{other}-en")
            source = corpus(f"wmt14/{other}-en/{split}", other, "Bojar et al. 2014", hub)
            is_whole = source.hub and split == "train"
            yield replace(source, expected=WMT14_TRAIN[other] if is_whole else None)
    credit = "Aharoni and Goldberg 2020; Koehn and Knowles 2017; OPUS"
    for domain, dataset in DOMAINS_ON_HUB.items():
        for split in ("train", "dev", "test"):
            copy = HubSplit(dataset, split) if dataset else None
            yield corpus(f"multi_domain/{domain}/{split}", "de", credit, copy)
    for domain, name in OPUS_CORPORA.items():
        origin = f"{name}/{name}.de-en.train.* from {OPUS_SAMPLES_URL}"
        yield corpus(f"multi_domain/{domain}/opus_sample", "de", f"OPUS ({name})", origin=origin)
    for name, (program, package) in MESSAGES.items():
        origin = f"the pairs of 3 to 50 words in the German catalogues of Debian's {package}"
        yield corpus(f"messages/{name}", "de", f"{program}'s German translators", origin=origin)
    for split, on_hub in {"train": "train", "dev": "validation", "test": "test"}.items():
        hub = HubSplit("ahazeemi/iwslt14-en-fr", on_hub)
        yield corpus(f"iwslt/{split}", "fr", "Cettolo et al. 2014; TED", hub)
    name, credit = "wild/tico19.en-fr.tmx", "TICO-19 (Anastasopoulos et al. 2020)"
    memory = Source(name, task, f"{READERS}.bilingual", (data_dir / name,), TICO19, credit=credit)
    yield replace(memory, languages=english_and("fr"))
    demo = corpus("demo/translation", "de", DEMO_CREDIT, stem=DEMO / "translation")
    yield replace(demo, size=160)


def classification(data_dir: Path, task: Task) -> Iterator[Source]:
    table = with_ending(data_dir / "mnist/3v5", "csv", "tsv")
    hub = None if table.is_file() else HubSplit("ylecun/mnist", "train")
    credit = "LeCun, Cortes and Burges"
    yield Source("mnist/3v5", task, f"{READERS}.mnist", (table,), hub=hub, credit=credit)
    credit = "Alpaydin and Kaynak 1998, as bundled with scikit-learn"
    yield Source("digits/3v5", task, f"{READERS}.digits", size=365, credit=credit)
    yield Source("digits/all", task, f"{READERS}.digits", size=1_797, credit=credit)
    yield Source("blobs", task, f"{READERS}.blobs", size=1_000, credit="Synthetic")


def fields(data_dir: Path, task: Task) -> Iterator[Source]:
    yield from field_sets(data_dir, task)
    reader = f"{READERS}.delimited"
    yield Source("demo/fields", task, reader, (DEMO / "fields.csv",), size=120, credit=DEMO_CREDIT)


SOURCES_BY_TASK = {
    "qa": question_answering,
    "fields": fields,
    "translation": translation,
    "text_classification": intent_sets,
    "classification": classification,
}
"""The catalogue's sources, by the task that they are for."""


def checked(source: Source, meant_for: str) -> Source:
    task = source.task
    if meant_for != task.experiment.task:
        raise InputError(
            f"source '{source.name}' is for the task {meant_for}, not {task.experiment.task}: "
            "change 'source' or 'task'"
        )
    if source.languages and source.languages != task.languages:
        raise InputError(
            f"source '{source.name}' has the languages [{', '.join(source.languages)}], not "
            f"[{', '.join(task.languages or ())}]: change 'source' or 'languages'"
        )
    return source


def users_source(name: str, task: Task, folders: list[Path], known: list[str]) -> Source:
    languages = task.languages
    paths = [folder / Path(name).expanduser() for folder in folders]
    for path in paths:
        if languages:
            files = aligned_files(path, languages)
            missing = [file for file in files if not file.is_file()]
            if not missing:
                return Source(name, task, f"{READERS}.aligned", files, languages=languages)
            if len(missing) == 1:
                raise InputError(
                    f"{missing[0]}: no such file beside its translation: add it, "
                    "or correct 'languages'"
                )
        if path.is_file():
            reader = reader_of(path, task)
            if not reader:
                raise InputError(f"{path}: not a format for {task.noun}: use {described(task)}")
            return Source(
                name, task, reader, (path,), languages=languages, named_columns=task.named_columns
            )
    nearby = {
        str(Path(name).parent / (file.name if reader_of(file, task) else file.stem))
        for path in paths
        for file in path.parent.glob("*")
        if reader_of(file, task) or file.suffix[1:] in (languages or ())
    }
    searched = " or ".join(dict.fromkeys(map(str, folders)))
    near = {*known, *get_close_matches(name, nearby)}
    raise InputError(
        f"source '{name}' is not in the catalogue, nor a file in {searched}: "
        f"{suggest(name, near) if near else 'check its path'}"
    )
