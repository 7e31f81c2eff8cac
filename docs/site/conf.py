"""The configuration of the docs' site. `make docs` builds it from the project's root folder."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

project = "Impasto"
root_doc = "docs/index"
# The README and the changelog are pages too, so that their links are checked.
include_patterns = ["docs/*.md", "README.md", "CHANGELOG.md"]
exclude_patterns = [".*", "node_modules", "site", "src", "tests", "runs", "demo"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx_copybutton", "navigation", "reference"]

myst_enable_extensions = ["deflist"]
myst_heading_anchors = 4
smartquotes = False
default_role = "literal"
add_module_names = False
autodoc_member_order = "bysource"
maximum_signature_line_length = 90
python_use_unqualified_type_names = True
autodoc_preserve_defaults = True
autodoc_use_type_comments = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "Impasto"
html_favicon = html_logo = "../../src/impasto/report/assets/icon.svg"
html_static_path = ["static"]
html_extra_path = ["root"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False
html_domain_indices = False
pygments_style, pygments_dark_style = "friendly", "gruvbox-dark"

# The report's colours: light, then dark.
_COLOURS = {
    "background-primary": ("#faf7f1", "#171513"),
    "background-secondary": ("#f2ede3", "#221f1c"),
    "background-hover": ("#e9e2d4", "#2c2824"),
    "background-hover--transparent": ("#e9e2d400", "#2c282400"),
    "background-border": ("#e2dbce", "#35302b"),
    "foreground-primary": ("#211d19", "#ece6db"),
    "foreground-secondary": ("#574f46", "#bdb4a6"),
    "foreground-muted": ("#6a6258", "#a59c8f"),
    "brand-primary": ("#a93d22", "#ee9070"),
    "brand-content": ("#a93d22", "#ee9070"),
    "brand-visited": ("#a93d22", "#ee9070"),
    "problematic": ("#a93d22", "#ee9070"),
    "highlight-on-target": ("#f6e7c1", "#3a3120"),
}
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {f"color-{name}": light for name, (light, _) in _COLOURS.items()},
    "dark_css_variables": {f"color-{name}": dark for name, (_, dark) in _COLOURS.items()},
}
