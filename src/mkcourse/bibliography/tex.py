"""Converts the TeX in .bib fields to plain text."""

import re
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

from pylatexenc import latex2text, latexwalker, macrospec

from mkcourse.bibliography.addresses import URL, unescape

_NEEDS_PARSING = re.compile(r"[\\$~`]|--|''")
_GROUP = re.compile(r"\{[^}]")
_NO_BRACES = str.maketrans("", "", "{}")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\xad]")

# Fields hold `90%`, `R&D`, `$5 or $6` and addresses, which TeX itself would misread.
_TOKEN = re.compile(
    rf"(?:\\url\s*\{{(?P<marked>[^{{}}]*)\}}|(?P<bare>{URL.pattern}))"
    r"|(?P<math>\$\$[^$]+\$\$|\$(?!\d[^$]*\$\d)(?:\\.|[^$\\])+\$|\\\(.+?\\\)|\\ensuremath\{[^{}]*\})"
    r"|\\.|(?P<literal>[%&#$_^])"
)
# Zotero escapes the math in a title, so one reading leaves it as TeX.
_ESCAPED_MATH = re.compile(r"\$[^$\\]*\\[^$]*\$|\$[^$\s]+\$(?!\d)|\\[A-Za-z]+\{")
_SCHOLAR_ESCAPES = {r"$\backslash$": "\\", r"$\{$": "{", r"$\}$": "}"}
_LITERALS = {"^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "-": "{-}"}

_SCRIPTS = {
    "^": dict(zip("0123456789+-=()nikdT*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵏᵈᵀ*", strict=True)),
    "_": dict(zip("0123456789+-=()aeijknptx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₙₚₜₓ", strict=True)),
}
_NO_TEXT = """allowbreak bf bfseries big Big bigl bigr boldmath cal displaystyle em footnotesize
    ignorespaces it itshape large left newblock normalfont protect relax right rm rmfamily sc
    scriptsize scshape sf sffamily sl small tiny tt ttfamily unskip upshape xspace @"""
_SPACING = "linebreak newline nobreakspace par space thinspace"
# Like an unknown macro, these give their argument or else their name, and that is right.
_AS_TYPED = """autocap bm boldsymbol ce doi hbox lowercase MakeLowercase MakeUppercase mbox
    mkbibbold mkbibemph mkbibitalic natexlab NoCaseChange nolinkurl operatorname path textmd
    textnormal textsf texttt textup uppercase BibTeX LaTeX LaTeXe LuaTeX TeX XeTeX
    arg cot csc deg det dim gcd hom ker lg Pr sec"""
_KNOWN = frozenset(_AS_TYPED.split())
_MACROS = {
    **dict.fromkeys(_NO_TEXT.split(), ""),
    **dict.fromkeys(_SPACING.split(), " "),
    **{
        f"text{name}": unicodedata.lookup(f"GREEK SMALL LETTER {name}")
        for name in ("alpha", "beta", "gamma", "delta", "epsilon", "kappa", "pi", "sigma", "tau")
    },
    **dict.fromkeys(["noopsort", "vphantom", "today", "maketitle", "input", "include", "/"], ""),
    **dict.fromkeys(["enquote", "mkbibquote"], "“%s”"),
    "href": "%(2)s",
    "textasciicircum": "^",
    "textasciitilde": "~",
    "textbar": "|",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textdollar": "$",
    "textgreater": ">",
    "textless": "<",
    "textquotedbl": '"',
    "textunderscore": "_",
    "textminus": "−",
    "slash": "/",
    "hyphen": "-",
    "mathplus": "+",
    "lt": "<",
    "gt": ">",
    "S": "§",
    "P": "¶",
    "pounds": "£",
    "euro": "€",
}
_ARGUMENTS = {"href": "{{", "noopsort": "{", "vphantom": "{", "enquote": "{", "mkbibquote": "{"}


class _Text(NamedTuple):
    text: str
    unknown_macros: tuple[str, ...]


class _Converter(latex2text.LatexNodes2Text):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(_text_context, strict_latex_spaces=_SPACES)
        self.unknown_macros: list[str] = []

    def macro_node_to_text(self, node: Any) -> str:
        """Keeps the text of macros that pylatexenc would drop, and notes the unknown ones."""
        arguments = [part for part in getattr(node.nodeargd, "argnlist", ()) if part]
        if script := {"textsuperscript": "^", "textsubscript": "_"}.get(node.macroname):
            return _script(script, self.nodelist_to_text(arguments))
        if self.latex_context.get_macro_spec(node.macroname):
            return str(super().macro_node_to_text(node))
        if node.macroname.isalpha() and node.macroname not in _KNOWN:
            self.unknown_macros.append(f"\\{node.macroname}")
        if arguments or _GROUP.match(node.parsing_state.s, node.pos + node.len):
            return str(self.nodelist_to_text(arguments))
        return str(node.macroname + node.macro_post_space)

    def specials_node_to_text(self, node: Any) -> str:
        if node.specials_chars in _SCRIPTS:
            return _script(node.specials_chars, self.nodelist_to_text(node.nodeargd.argnlist))
        return str(super().specials_node_to_text(node))


_parser_context = latexwalker.get_default_latex_context_db()
_parser_context.add_context_category(
    "bibliography",
    prepend=True,
    macros=[
        *(macrospec.MacroSpec(name, arguments) for name, arguments in _ARGUMENTS.items()),
        *(macrospec.MacroSpec(name, "{") for name in ("textsuperscript", "textsubscript")),
    ],
    specials=[
        macrospec.SpecialsSpec(mark, macrospec.MacroStandardArgsParser("{")) for mark in _SCRIPTS
    ],
)
_text_context = latex2text.get_default_latex_context_db()
_text_context.add_context_category(
    "bibliography",
    prepend=True,
    macros=[latex2text.MacroTextSpec(name, text) for name, text in _MACROS.items()],
)
_SPACES = {
    "between-macro-and-chars": True,
    "between-latex-constructs": True,
    "in-equations": {"between-latex-constructs": True},
}


def plain_text(tex: str) -> str:
    return _read(tex).text


def unknown_macros(tex: str) -> tuple[str, ...]:
    return _read(tex).unknown_macros


@lru_cache(maxsize=4096)
def _read(tex: str) -> _Text:
    text, unknown = " ".join(_INVISIBLE.sub("", tex).split()), []
    if not _NEEDS_PARSING.search(text):
        text = text.translate(_NO_BRACES)
    else:
        for escaped, meant in _SCHOLAR_ESCAPES.items():
            text = text.replace(escaped, meant)
        converter = _Converter()
        text = _convert(converter, text)
        if _ESCAPED_MATH.search(text):
            text = _convert(converter, text)
        unknown = converter.unknown_macros
    text = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))
    return _Text(text, tuple(dict.fromkeys(unknown)))


def _convert(converter: _Converter, tex: str) -> str:
    try:
        return str(
            converter.latex_to_text(_TOKEN.sub(_protect, tex), latex_context=_parser_context)
        )
    except Exception:  # pylatexenc fails in many ways on a macro that lacks its arguments
        return re.sub(r"\\[A-Za-z]*|[{}$]", "", tex)


def _protect(token: re.Match[str]) -> str:
    """Escapes the characters of a token that TeX would misread, such as the `%` of `90%`."""
    if token["math"]:
        return re.sub(r"(?<!\\)%", r"\\%", token[0].replace("$$", "$"))
    if literal := token["literal"] or unescape(token["marked"] or token["bare"] or ""):
        return re.sub(r"[%&#$_^~-]", lambda mark: _LITERALS.get(mark[0], "\\" + mark[0]), literal)
    return token[0]


def _script(mark: str, text: str) -> str:
    """A superscript or subscript, in Unicode's small characters where they exist."""
    text = text.replace("∗", "*")
    if all(character in _SCRIPTS[mark] for character in text):
        return "".join(_SCRIPTS[mark][character] for character in text)
    return text if text.isalpha() or len(text) == 1 else f"{mark}({text})"
