"""The edits that the editability probe makes to an SVG document."""
