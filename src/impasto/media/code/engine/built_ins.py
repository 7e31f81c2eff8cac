"""What a program may add to JavaScript's built-ins, judged from its text.

The more room a realm leaves for additions, the slower it is, so each program gets only what it
needs. A wrong guess is safe: js/lockdown.js protects the engine in every kind of realm.
"""

import re
from typing import TypedDict

_DECLARED = re.compile(r"\b(?:function|class)\s+([\w$]+)")
_PROTOTYPE_OF = re.compile(r"(?<![\w$])([\w$]+)\.prototype\b(\.\w+\.(?:call|apply)\b)?")
_ASSIGNED = r"\s*\.\s*([\w$]+)\s*(?:\|\||\?\?)?=(?!=)"
_MAY_ADD = re.compile(
    r"prototype|__proto__|PrototypeOf"
    r"|\b(?:Object|Function|\w{0,12}Array|ArrayBuffer|String|Number|Boolean|Symbol|RegExp|Promise"
    rf"|Reflect|JSON|(?:Weak)?(?:Map|Set)|(?:Type|Range)?Error)(?:{_ASSIGNED}|\s*[\[,])"
)
_MAY_ADD_UNNAMED = re.compile(
    r"prototype(?!\s*\.)|__proto__|PrototypeOf|\bIterator\b|\bArray\s*[\[,]"
)
_TO_OBJECTS = re.compile(r"""\bObject\s*\.\s*prototype\s*(?:\.\s*|[\[,]\s*["'`])([\w$]+)""")
_TO_PROTOTYPE = re.compile(f"prototype{_ASSIGNED}")
_TO_ARRAY = re.compile(rf"\bArray{_ASSIGNED}")


class Additions(TypedDict):
    """The names of new members. Built-ins that are not listed here accept any name."""

    objects: list[str]
    arrays: list[str] | None
    """None if the text does not show them. Arrays then accept any name, and lose their speed."""
    statics: list[str]
    """Those of `Array` itself."""


def additions_in(source: str) -> Additions | None:
    """None if the program adds nothing, as most do."""
    own = set(_DECLARED.findall(source))
    text = _PROTOTYPE_OF.sub(lambda use: "" if use[1] in own or use[2] else use[0], source)
    if not _MAY_ADD.search(text):
        return None
    return Additions(
        objects=_TO_OBJECTS.findall(text),
        arrays=None if _MAY_ADD_UNNAMED.search(text) else _TO_PROTOTYPE.findall(text),
        statics=_TO_ARRAY.findall(text),
    )
