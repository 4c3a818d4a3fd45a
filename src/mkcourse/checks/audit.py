"""Looks in a finished site for text that only private sources hold."""

from collections.abc import Iterator
from pathlib import Path

from mkcourse.findings import Finding, Location, Rule
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Private, plain

LEAK = Rule("leak", "error", "A file of the built site has text that only private sources hold.")


def audit(site: Site, folder: Path) -> Iterator[Finding]:
    secrets = {
        plain(node.body): page.path
        for page in site.pages
        for node, _ in site.facts(page, Private)
        if node.secrecy not in site.readers_see
    }
    if not secrets:
        return
    public = " ".join(plain(site.rendered[page.path].body) for page in site.pages)
    secrets = {text: at for text, at in secrets.items() if len(text) > 40 and text not in public}
    for file in filter(Path.is_file, folder.rglob("*")):
        content = file.read_bytes()
        for text, path in secrets.items():
            if text.encode() in content:
                message = f"Private text from here is in `{file.relative_to(folder).as_posix()}`."
                yield LEAK.at(Location(path), message, "Turn off the plugin that writes that file.")
