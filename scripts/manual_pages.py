"""A hook for mkdocs: the README and CONTRIBUTING.md are pages of the manual too."""

from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

PAGES = {"index.md": "README.md", "contributing.md": "CONTRIBUTING.md"}


def on_files(files: Files, config: Any) -> Files:
    for page, source in PAGES.items():
        text = (Path(__file__).parents[1] / source).read_text(encoding="utf-8").replace("](docs/", "](")
        files.append(File.generated(config, page, content=text))
    return files


def on_page_markdown(markdown: str, **_: Any) -> str:
    """Links are written to work in the repository."""
    for page, source in PAGES.items():
        markdown = markdown.replace(f"](../{source}", f"]({page}").replace(f"]({source}", f"]({page}")
    return markdown
