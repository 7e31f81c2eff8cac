"""The inks of the figures: all dark enough to stand out on white."""

NAVY = "#23395b"
BLUE = "#2f6fb3"
TEAL = "#17807a"
GREEN = "#43803c"
OCHRE = "#d08a12"
CORAL = "#d9503c"
ROSE = "#c4416e"
PLUM = "#733c78"
BROWN = "#7a4b2a"
SLATE = "#56616f"

SCHEMES = (
    (NAVY, CORAL, OCHRE),
    (NAVY, TEAL, CORAL),
    (PLUM, ROSE, OCHRE),
    (TEAL, OCHRE, CORAL),
    (NAVY, BLUE, OCHRE),
    (PLUM, TEAL, ROSE),
)

DISTINCT = (NAVY, CORAL, OCHRE, TEAL, PLUM, BLUE)
"""For figures that need more than three inks."""
