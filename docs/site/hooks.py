"""MkDocs hooks that let a page link to any file of the repository, as it can on a git host.

A site holds only what is under docs/. So each linked file from outside, such as the README or a
figure, is added under project/, and the links are rewritten to match.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

DOCS = Path(__file__).resolve().parents[1]
RELATIVE_LINK = re.compile(r"(?<=\]\()[^)#:\s]+(?=[)#])")


def site_path(path: Path) -> str:
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    return f"project/{path.relative_to(DOCS.parent).as_posix()}"


def target(page: File, link: str) -> Path:
    return (Path(str(page.abs_src_path)).parent / link).resolve()


def on_files(files: Files, config: MkDocsConfig) -> None:
    """Add the files that the pages link to, and those that the added pages link to."""
    pages = list(files.documentation_pages())
    while pages:
        page = pages.pop()
        for link in RELATIVE_LINK.findall(page.content_string):
            path = target(page, link)
            if path.is_file() and site_path(path) not in files.src_uris:
                added = File.generated(
                    config,
                    site_path(path),
                    abs_src_path=str(path),
                    inclusion=InclusionLevel.NOT_IN_NAV,
                )
                files.append(added)
                if added.is_documentation_page():
                    pages.append(added)


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """A link to no file stays as it is, so that MkDocs reports it."""

    def rewritten(link: re.Match[str]) -> str:
        path, folder = target(page.file, link[0]), posixpath.dirname(page.file.src_uri)
        return posixpath.relpath(site_path(path), folder or ".") if path.is_file() else link[0]

    return RELATIVE_LINK.sub(rewritten, markdown)
