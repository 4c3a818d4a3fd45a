"""The line of a requirements file that installs this copy of mkcourse."""

import json
from importlib.metadata import distributions
from urllib.parse import urlsplit

PLACEHOLDER = "REPLACE-WITH-ITS-URL"


def requirement() -> str:
    """`mkcourse @ URL`. The bare name would fetch whatever a stranger has put on PyPI."""
    records = (each.read_text("direct_url.json") for each in distributions(name="mkcourse"))
    origin = json.loads(next(records, None) or "{}")
    url = origin.get("url", "")
    parts = urlsplit(url)
    if parts.scheme.startswith("http"):  # a token in it must not be committed
        url = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
    folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    match origin:
        case {"vcs_info": {"vcs": "git", "commit_id": commit}}:
            return f"mkcourse @ git+{url}@{commit}{folder}"
        case {"archive_info": _} if parts.scheme == "https":
            return f"mkcourse @ {url}{folder}"
    return f"mkcourse @ {PLACEHOLDER}"


def is_portable(line: str) -> bool:
    """Whether another machine could install it."""
    return PLACEHOLDER not in line and "git+file:" not in line
