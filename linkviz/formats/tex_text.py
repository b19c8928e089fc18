"""Users' text, as text that TeX sets and does not obey."""

import unicodedata

_SPECIAL = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "-": "-{}",
    "−": "$-$",
    "·": r"$\cdot$",
    **{chr(control): " " for control in (*range(32), 127)},
    **{character: "\\" + character for character in "&%$#_{}"},
    **{
        unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}"): f"$\\{name}$"
        for name in (
            *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota"),
            *("kappa", "lambda", "mu", "nu", "xi", "pi", "rho", "sigma", "tau", "upsilon"),
            *("phi", "chi", "psi", "omega"),
        )
    },
}
_LETTERS = "ßæÆœŒøØłŁ–—…"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"


def escaped(text: str) -> str:
    return "".join(_SPECIAL.get(character, character) for character in text)


def for_any_engine(text: str) -> str:
    """A character that would stop pdfLaTeX is given by its code."""
    composed = unicodedata.normalize("NFC", text)
    return escaped("".join(c if _can_be_set(c) else f"[U+{ord(c):04X}]" for c in composed))


def _can_be_set(character: str) -> bool:
    if character.isascii() or character in _SPECIAL or character in _LETTERS:
        return True
    return character <= "ž" and unicodedata.normalize("NFD", character)[-1] in _ACCENTS
