"""Names of languages, which every model and every format of files spells in its own way."""

from collections.abc import Collection

from langcodes import Language

WRITTEN_AS = {"nb": "no"}


def parse_language(code: str) -> Language | None:
    """`de`, `de_DE`, `deu_Latn` and `>>deu<<` are one language, as are `ar` and `arb`."""
    try:
        return Language.get(code.strip("<>")).prefer_macrolanguage()
    except ValueError:
        return None


def is_language(code: str) -> bool:
    return bool((language := parse_language(code)) and language.is_valid())


def language_of(code: str) -> str:
    """Its shortest name, with no script or country."""
    language = getattr(parse_language(code), "language", None) or code
    return WRITTEN_AS.get(language, language)


def code_among(codes: Collection[str], asked: str) -> str | None:
    """The one for that language. Of several, that in the script asked for, or in the usual one."""
    if exact := next((code for code in codes if code.strip("<>") == asked.strip("<>")), None):
        return exact
    if not (wanted := parse_language(asked)):
        return None
    script = wanted.maximize().script

    def fit(code: str) -> tuple[bool, bool, bool]:
        own = parse_language(code)
        assert own
        return own.script == script, own.script is None, own.territory == wanted.territory

    same = [code for code in sorted(codes) if language_of(code) == language_of(asked)]
    return max(same, key=fit, default=None)
