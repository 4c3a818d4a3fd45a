"""`--8<-- "file"`: pymdownx's snippets, expanded before rendering so that caches see them."""

import os
from dataclasses import dataclass, replace

from mkcourse.course.project import Project
from mkcourse.course.source import Line, SourceSpan
from mkcourse.findings import Finding, InputError, Rule

MISSING_INCLUDE = Rule("missing-include", "error", "An included file or section does not exist.")

SNIPPETS = "pymdownx.snippets"


@dataclass(frozen=True)
class Expansion:
    span: SourceSpan
    files: frozenset[str] = frozenset()
    findings: tuple[Finding, ...] = ()


def expand_includes(span: SourceSpan, project: Project, *, is_page: bool = False) -> Expansion:
    options = dict(project.extension_configs.get(SNIPPETS, {}))
    appended = options.pop("auto_append", [])
    appended = appended if is_page else []
    if "8<-" not in span.text and not appended:
        return Expansion(span)

    from pymdownx.snippets import SnippetMissingError  # slow to import

    from mkcourse.course.includer import Includer

    bases = options.get("base_path", [".", project.docs])
    bases = [bases] if isinstance(bases, str | os.PathLike) else bases
    options |= {"base_path": [project.root / base for base in bases], "check_paths": True}
    options |= {"restrict_base_path": False, "url_download": False, "encoding": "utf-8-sig"}
    includer = Includer(project, options)

    source = span.lines()
    for name in appended:
        source += [Line(text, span.start) for text in ("", f'--8<-- "{name}"')]
    lines: list[Line] = []
    findings = []
    remaining = iter(source)
    for line in remaining:
        marker = includer.RE_ALL_SNIPPETS.match(line.rstrip())
        if not marker and "8<-" not in line:
            lines.append(line)
            continue
        directive = [Line(line.rstrip(), line.location)]
        if marker and marker["block_marker"] and not marker["escape"]:
            for listed in remaining:
                directive.append(listed)
                if "8<-" in listed:
                    break
        try:
            lines += includer.expand(directive)
        except SnippetMissingError as error:
            hint = "Give its path from the course's root. To show this line, put `;` before it."
            findings.append(MISSING_INCLUDE.at(line.location, f"{error}.", hint))
        except InputError as error:
            findings.append(error.finding)
    origins = tuple(line.location for line in lines)
    expanded = replace(span, text="\n".join(lines), origins=origins)
    files = frozenset(included.start.path for included in includer.read)
    return Expansion(expanded, files, tuple(findings))
