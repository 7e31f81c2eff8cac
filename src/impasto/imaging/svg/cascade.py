"""CSS: which declarations win on each element. resvg's own support for selectors is slight."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import tinycss2
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list

from impasto.imaging.svg.parse import Node

Declarations = dict[str, str]
Warn = Callable[[str, int], None]

_SCREEN = re.compile(r"(only )?(all|screen)|(screen and )?\(prefers-color-scheme: ?light\)")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
_FONT = re.compile(
    r"(.*?)(?<!\S)([\d.]+(?:[a-z]+|%)|[\w-]*(?:small|medium|large))(?:\s*/\s*\S+)?\s+(.+)"
)
_MAX_SUBSTITUTIONS, _MAX_VALUE = 8, 10_000


def cascade(root: Node, warn: Warn) -> dict[Node, Declarations]:
    """For each element that has any, the winners from the style sheets and its `style`."""
    matcher, has_rules = Matcher(), False
    for sheet in root.walk():
        if sheet.tag == "style":
            rules = tinycss2.parse_stylesheet("".join(sheet.itertext()), True, True)
            for selector, declarations in _selectors(rules, sheet.line, warn):
                matcher.add_selector(selector, declarations)
                has_rules = True
    layers: dict[Node, list[tuple[Declarations, Declarations]]] = {}
    for element in ElementWrapper.from_xml_root(root).iter_subtree() if has_rules else ():
        layers[element.etree_element] = [
            match[3] for match in matcher.match(element) if not match[2]
        ]
    for node in root.walk():
        if style := node.get("style"):
            layers.setdefault(node, []).append(_inline(style))
    return {
        node: {name: value for rank in (0, 1) for each in own for name, value in each[rank].items()}
        for node, own in layers.items()
    }


def with_variables(value: str, variables: Mapping[str, str]) -> str:
    for _ in range(_MAX_SUBSTITUTIONS):
        if "var(" not in value or len(value) > _MAX_VALUE:
            break
        value = _VARIABLE.sub(lambda use: variables.get(use[1], use[2] or ""), value).strip()
    return value


def longhands(name: str, value: str) -> Declarations:
    if name == "marker":
        return dict.fromkeys(("marker-start", "marker-mid", "marker-end"), value)
    if name == "font" and (font := _FONT.fullmatch(value)):
        words = font[1].split()
        weights = [word for word in words if word.isdigit() or word.startswith(("bold", "light"))]
        return {
            "font-style": "italic" if {"italic", "oblique"} & {*words} else "normal",
            "font-weight": weights[0] if weights else "normal",
            "font-size": font[2],
            "font-family": font[3],
        }
    return {name: value}


def _selectors(rules: Iterable[Any], line: int, warn: Warn) -> Iterator[tuple[Any, Any]]:
    for rule in rules:
        at = line + rule.source_line - 1
        prelude = "" if rule.type == "error" else tinycss2.serialize(rule.prelude).strip()
        if rule.type == "qualified-rule":
            try:
                selectors = compile_selector_list(rule.prelude)
            except (SelectorError, NotImplementedError):
                warn(f"The selector `{prelude:.60}` is ignored.", at)
            else:
                declarations = _declarations(rule.content)
                yield from ((selector, declarations) for selector in selectors)
        elif rule.type == "error":
            warn("A rule of the style sheet is malformed, and is ignored.", at)
        elif rule.lower_at_keyword == "media" and _SCREEN.fullmatch(prelude):
            inner = tinycss2.parse_stylesheet(rule.content or [], True, True)
            yield from _selectors(inner, line, warn)
        elif rule.lower_at_keyword == "keyframes":
            warn("Animation is ignored: the picture is drawn without it.", at)
        else:
            warn(f"The rule `@{rule.lower_at_keyword:.40}` is ignored.", at)


@lru_cache(maxsize=512)
def _inline(style: str) -> tuple[Declarations, Declarations]:
    return _declarations(style)


def _declarations(block: Any) -> tuple[Declarations, Declarations]:
    """The ordinary ones, and the `!important` ones."""
    found: tuple[Declarations, Declarations] = {}, {}
    for each in tinycss2.parse_blocks_contents(block, True, True):
        if each.type == "declaration":
            name = each.name if each.name.startswith("--") else each.lower_name
            value = tinycss2.serialize(token for token in each.value if token.type != "comment")
            found[each.important].update(longhands(name, value.strip()))
    return found
