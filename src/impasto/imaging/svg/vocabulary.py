"""The elements and properties that are drawn, and those that are left out without a warning."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TEXT = _words("text tspan textPath")
DEFINITIONS = _words(
    "defs symbol marker pattern mask clipPath linearGradient radialGradient filter"
)
ELEMENTS = (
    TEXT
    | DEFINITIONS
    | _words("""
    svg g a switch use path rect circle ellipse line polyline polygon stop image
    feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting
    feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR
    feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset fePointLight
    feSpecularLighting feSpotLight feTile feTurbulence
""")
)
ANIMATIONS = _words("animate animateColor animateMotion animateTransform set")
QUIET_ELEMENTS = _words("title desc metadata style view script foreignObject")

COLOURS = _words("fill stroke color stop-color flood-color lighting-color")
LINKS = _words("fill stroke clip-path mask filter marker-start marker-mid marker-end")
ONLY_IN_CSS = _words("mix-blend-mode isolation font-kerning")
PROPERTIES = (
    COLOURS
    | LINKS
    | ONLY_IN_CSS
    | _words("""
    alignment-baseline baseline-shift clip-rule color-interpolation color-interpolation-filters
    direction display dominant-baseline fill-opacity fill-rule flood-opacity font-family font-size
    font-stretch font-style font-variant font-weight image-rendering letter-spacing mask-type
    opacity overflow paint-order shape-rendering stop-opacity stroke-dasharray stroke-dashoffset
    stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity stroke-width text-anchor
    text-decoration text-rendering transform transform-box transform-origin vector-effect visibility
    word-spacing writing-mode
""")
)
GEOMETRY = _words("x y cx cy r rx ry width height d")
"""Attributes of shapes that CSS can set too."""
LENGTHS = (GEOMETRY - {"d"}) | _words("""
    x1 y1 x2 y2 dx dy fx fy font-size letter-spacing word-spacing stroke-dasharray
    stroke-dashoffset stroke-width
""")
SPELLINGS = {
    name.replace("-", "").lower(): name
    for name in PROPERTIES
    | _words("""
    baseFrequency clipPathUnits filterUnits gradientTransform gradientUnits maskUnits numOctaves
    patternTransform patternUnits preserveAspectRatio spreadMethod stdDeviation viewBox
""")
}
"""HTML forgives `viewbox`, and JSX writes `strokeWidth`. SVG knows neither."""
ONLY_VALUES = {
    "color-interpolation": _words("auto sRGB"),
    "mix-blend-mode": _words("""
    normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light
    difference exclusion hue saturation color luminosity
"""),
    "vector-effect": _words("none"),
    **dict.fromkeys(("path", "pathLength", "side"), frozenset[str]()),
}
"""Attributes for which resvg ignores every other value."""
QUIET_PROPERTIES = _words("""
    color-rendering cursor enable-background height inline-size line-height margin max-height
    max-width pointer-events solid-color solid-opacity text-align text-indent transition
    user-select white-space width
""")
