"""Builds the sidebar from the tables of the front page, which then reads the same on a git host."""

import posixpath
import re

from sphinx.application import Sphinx


def add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    if page != app.config.root_doc:
        return
    groups: dict[str, list[str]] = {}
    unlisted = app.env.found_docs - {page}
    for section in source[0].split("\n## ")[1:]:
        heading = section.partition("\n")[0]
        for title, path in re.findall(r"^\| \[(.+?)\]\((\S+)\.md\)", section, re.MULTILINE):
            groups.setdefault(heading, []).append(f"{title} <{path}>")
            unlisted.discard(posixpath.normpath(f"docs/{path}"))
    groups["More"] = [f"/{name}" for name in sorted(unlisted)]
    for heading, entries in groups.items():
        lines = ["```{toctree}", ":hidden:", f":caption: {heading}", *entries, "```"]
        source[0] += "\n\n" + "\n".join(lines) if entries else ""


def unlink_folders(app: Sphinx, page: str, source: list[str]) -> None:
    """A git host can show a folder, and the site cannot."""
    home = app.env.doc2path(page).parent
    source[0] = re.sub(
        r"\[([^]]+)\]\(([\w./-]+)\)",
        lambda link: link[1] if (home / link[2]).is_dir() else link[0],
        source[0],
    )


def setup(app: Sphinx) -> None:
    app.connect("source-read", unlink_folders)
    app.connect("source-read", add_navigation)
