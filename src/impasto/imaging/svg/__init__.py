"""Reading SVG safely, and rendering it with resvg in a process that can be killed.

resvg never sees the given text. It gets a document that is rebuilt from the known elements, with
the CSS already applied, and with no reference to anything outside itself.
"""
