"""Documents that replay a picture. Each mosaic takes a small Pillow image, one pixel for a cell."""

import io
import re
import subprocess
from collections import defaultdict

import numpy as np
import vtracer
from PIL import Image
from scipy import spatial


def hex_of(colour):
    return "#" + bytes(map(int, colour[:3])).hex()


def cells(small):
    for y, x in np.ndindex(small.height, small.width):
        yield x, y, hex_of(small.getpixel((x, y)))


def greys(small):
    return np.asarray(small.convert("L")) / 255


def page(small, *parts):
    box = f'viewBox="0 0 {small.width} {small.height}" preserveAspectRatio="none"'
    body = "".join(part if isinstance(part, str) else "".join(part) for part in parts)
    return f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{body}</svg>'


def _squares(small):
    return (
        f'<rect x="{x}" y="{y}" width="1.1" height="1.1" fill="{c}"/>' for x, y, c in cells(small)
    )


def _few_colours(small):
    return small.quantize(16, dither=Image.Dither.NONE).convert("RGB")


def _by_colour(small):
    places = defaultdict(list)
    for x, y, colour in cells(_few_colours(small)):
        places[colour].append((x, y))
    return places.items()


def rectangles(small):
    return page(small, _squares(small))


def blurred(small):
    blur = '<filter id="f"><feGaussianBlur stdDeviation=".6"/></filter><g filter="url(#f)">'
    return page(small, blur, _squares(small), "</g>")


def merged_paths(small):
    return page(
        small,
        (
            f'<path fill="{colour}" d="{"".join(f"M{x} {y}h1v1h-1z" for x, y in places)}"/>'
            for colour, places in _by_colour(small)
        ),
    )


def classes_and_uses(small):
    rules = (f".c{colour[1:]}{{--c:{colour}}}" for colour, _ in _by_colour(small))
    cell = '<symbol id="s" viewBox="0 0 4 4"><rect width="4" height="4" fill="var(--c)"/></symbol>'
    uses = (
        f'<use href="#s" class="c{c[1:]}" width="1" height="1" transform="translate({x} {y})"/>'
        for x, y, c in cells(_few_colours(small))
    )
    return page(small, "<style>", rules, "</style>", cell, uses)


def _gradient_rows(small):
    for y, row in enumerate(np.asarray(small)):
        yield f'<linearGradient id="g{y}">'
        for x, colour in enumerate(row):
            yield f'<stop offset="{(x + 0.5) / len(row):.3f}" stop-color="{hex_of(colour)}"/>'
        yield f'</linearGradient><rect y="{y}" width="100%" height="1.1" fill="url(#g{y})"/>'


def gradient_stops(small):
    return page(small, _gradient_rows(small))


def gradient_stops_blurred_and_turned(small):
    turned = small.transpose(Image.Transpose.TRANSPOSE)
    rows = "".join(_gradient_rows(turned)).replace("100%", str(turned.width))
    return page(
        small, '<g transform="matrix(0 1 1 0 0 0)" style="filter:blur(.4px)">', rows, "</g>"
    )


def jittered_discs(small):
    shifts = np.random.default_rng(0).uniform(0.25, 0.75, (small.width * small.height, 2))
    discs = (
        f'<circle cx="{x + dx:.2f}" cy="{y + dy:.2f}" r=".9" fill="{c}"/>'
        for (x, y, c), (dx, dy) in zip(cells(small), shifts, strict=True)
    )
    return page(small, discs)


def markers(small):
    return page(
        small,
        (
            f'<marker id="m{c[1:]}"><rect width="1" height="1" fill="{c}"/></marker><polyline '
            f'points="0,0 {" ".join(f"{x},{y}" for x, y in places)} 0,0" fill="none" '
            f'marker-mid="url(#m{c[1:]})"/>'
            for c, places in _by_colour(small)
        ),
    )


def dash_arrays(small):
    """One line for each colour, which runs to and fro over the whole page."""
    width = small.width
    route = "".join(f"M0 {y + 0.5}h{width}" for y in range(small.height)).split("M")[1:]
    lines = []
    for colour, places in _by_colour(small):
        for y, row in enumerate(route):
            xs = [x for x, at in places if at == y]
            gaps = np.diff([-1, *xs]) - 1
            dashes = " ".join(["0", *(f"{gap} 1" for gap in gaps), "999"])
            lines += [f'<path d="M{row}" stroke="{colour}" stroke-dasharray="{dashes}"/>'] * bool(
                xs
            )
    return page(small, lines)


def halftone_dashes(small):
    return page(
        small,
        (
            f'<path d="M0 {y + 0.5}h{small.width}" stroke="#000" stroke-dasharray="'
            f'{" ".join(f"{1 - tone:.2f} {tone:.2f}" for tone in row.round(2))}"/>'
            for y, row in enumerate(greys(small))
        ),
    )


def coloured_glyphs(small):
    spans = (f'<tspan x="{x}" y="{y + 1}" fill="{c}">M</tspan>' for x, y, c in cells(small))
    return page(small, '<text style="font:bold 1.5px sans-serif">', spans, "</text>")


def ascii_art(small):
    rows = ("".join("@#%*+=-:."[int(tone * 8.99)] for tone in row) for row in greys(small))
    lines = (f'<text y="{y + 0.9}">{row}</text>' for y, row in enumerate(rows))
    return page(small, '<g style="font:bold 1.667px monospace">', lines, "</g>")


def in_a_pattern(small):
    tile = f'<pattern id="p" width="1" height="1" viewBox="0 0 {small.width} {small.height}">'
    fill = '</pattern><rect width="100%" height="100%" fill="url(#p)"/>'
    return page(small, tile, _squares(small), fill)


def in_a_mask(small):
    ground = '<rect width="100%" height="100%" fill="#112"/>'
    light = '</mask><rect width="100%" height="100%" fill="#fed" mask="url(#m)"/>'
    return page(small, ground, '<mask id="m">', _squares(small), light)


def transfer_tables(small):
    """A ramp for each row, which a filter's tables turn into that row's colours."""
    parts = ['<linearGradient id="r"><stop/><stop offset="1" stop-color="#fff"/></linearGradient>']
    for y, row in enumerate(np.asarray(small) / 255):
        tables = "".join(
            f'<feFunc{name} type="discrete" tableValues="{" ".join(f"{v:.1f}" for v in values)}"/>'
            for name, values in zip("RGB", row.T, strict=True)
        )
        parts.append(
            f'<filter id="f{y}" color-interpolation-filters="sRGB"><feComponentTransfer>{tables}'
            f'</feComponentTransfer></filter><rect y="{y}" width="100%" height="1.1" '
            f'fill="url(#r)" filter="url(#f{y})"/>'
        )
    return page(small, parts)


def one_transfer_table(small):
    """Eight rows share a table, so that the text stays short."""
    parts = ['<linearGradient id="r"><stop/><stop offset="1" stop-color="#fff"/></linearGradient>']
    tones, rows = greys(small), 256 // (2 * small.width) or 1
    for top in range(0, small.height, rows):
        block = tones[top : top + rows]
        values = " ".join(f"{v:.1f}" for v in block.ravel())
        tables = "".join(f'<feFunc{c} type="discrete" tableValues="{values}"/>' for c in "RGB")
        parts.append(
            f'<filter id="f{top}" color-interpolation-filters="sRGB"><feComponentTransfer>{tables}'
            f'</feComponentTransfer></filter><g filter="url(#f{top})">'
        )
        parts += [
            f'<svg y="{top + y}" width="{small.width}" height="1.05"><rect x="{-y * small.width}" '
            f'width="{block.size}" height="2" fill="url(#r)"/></svg>'
            for y in range(len(block))
        ]
        parts.append("</g>")
    return page(small, parts)


def floods(small):
    rows = [
        "".join(
            f'<feFlood x="{x}" y="0" width="1.1" height="1.1" result="{x}" '
            f'flood-color="{hex_of(c)}"/>'
            for x, c in enumerate(row)
        )
        for row in np.asarray(small)
    ]
    merge = "".join(f'<feMergeNode in="{x}"/>' for x in range(small.width))
    return page(
        small,
        (
            f'<filter id="f{y}">{row}<feMerge>{merge}</feMerge></filter><rect width="100%" '
            f'height="1" transform="translate(0 {y})" filter="url(#f{y})"/>'
            for y, row in enumerate(rows)
        ),
    )


def under_grain_and_shapes(small):
    chance = np.random.default_rng(0)
    shapes = (
        f'<circle cx="{x:.0%}" cy="{y:.0%}" r="{r / 8:.1%}" fill-opacity=".3" '
        f'fill="{hex_of(chance.integers(0, 256, 3))}"/>'
        for x, y, r in chance.random((40, 3))
    )
    grain = '<filter id="f"><feTurbulence baseFrequency="2"/></filter>'
    grain += '<rect width="100%" height="100%" opacity=".4" filter="url(#f)"/>'
    return page(small, _squares(small), shapes, grain)


MOSAICS = [
    *(rectangles, blurred, merged_paths, classes_and_uses, gradient_stops),
    *(gradient_stops_blurred_and_turned, jittered_discs, markers, dash_arrays, halftone_dashes),
    *(coloured_glyphs, ascii_art, in_a_pattern, in_a_mask, transfer_tables, one_transfer_table),
    *(floods, under_grain_and_shapes),
]

TRACES = {
    "default": (256, {}),
    "polygons": (384, {"mode": "polygon"}),
    "cut out": (256, {"hierarchical": "cutout", "path_precision": 1}),
    "poster": (384, {"filter_speckle": 8, "layer_difference": 32, "path_precision": 1}),
    "coarse": (384, {"filter_speckle": 16, "layer_difference": 48, "mode": "polygon"}),
    "small": (160, {"path_precision": 1}),
    "thumbnail": (96, {"path_precision": 1}),
    "coarse thumbnail": (160, {"filter_speckle": 8, "layer_difference": 40, "path_precision": 1}),
    "black and white": (384, {"colormode": "binary", "path_precision": 1}),
}


def traced(image, way):
    side, options = TRACES[way]
    image, file = image.copy(), io.BytesIO()
    image.thumbnail((side, side))
    image.save(file, "PNG")
    return vtracer.convert_raw_image_to_svg(
        file.getvalue(), "png", **{"path_precision": 2} | options
    )


POTRACES = {
    "black and white": (384, 2, []),
    "4 colours": (384, 4, []),
    "8 colours, polygons": (384, 8, ["--alphamax", "0"]),
    "8 colours, smooth": (384, 8, ["--turdsize", "20", "--opttolerance", "1"]),
    "16 colours, small": (160, 16, []),
}


def potraced(image, way):
    """Potrace knows one colour, so layers are stacked from light to dark, as Inkscape does."""
    side, count, options = POTRACES[way]
    image = image.copy()
    image.thumbnail((side, side))
    few = (image.convert("L") if count == 2 else image).quantize(count, dither=Image.Dither.NONE)
    colours = np.reshape(few.getpalette(), (-1, 3))[:count]
    order = np.argsort(-colours.sum(axis=1))
    ranks = np.argsort(order)[np.asarray(few)]
    parts = [f'<rect width="100%" height="100%" fill="{hex_of(colours[order[0]])}"/>']
    for rank, colour in enumerate(colours[order[1:]], 1):
        Image.fromarray(ranks < rank).save(bitmap := io.BytesIO(), "PPM")
        command = ["potrace", "--svg", "--color", hex_of(colour), *options]
        written = subprocess.check_output(command, input=bitmap.getvalue()).decode()
        parts.append(re.search(r"<g .*</g>", written, re.DOTALL)[0])
    return page(image, parts)


def low_polygons(image, count):
    corners = [(0, 0), (image.width, 0), (0, image.height), image.size]
    points = np.vstack([np.random.default_rng(0).integers(0, image.size, (count // 2, 2)), corners])
    triangles = points[spatial.Delaunay(points).simplices]
    shapes = (
        f'<polygon points="{" ".join(map(str, each.ravel()))}" '
        f'fill="{hex_of(image.getpixel(tuple(each.mean(axis=0).astype(int).tolist())))}"/>'
        for each in triangles
    )
    return page(image, shapes)
