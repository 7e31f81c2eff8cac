"""What a picture is judged on: three dimensions, and 18 categories under them."""

ONTOLOGY: dict[str, dict[str, str]] = {
    "basic": {
        "legibility": "The subject and its main parts can be recognised for what they are.",
        "completeness": "The picture is carried through, with no part abandoned or cut off.",
        "coherence": "Bodies, objects and buildings hold together, with their parts attached.",
        "layering": "Near things cover far things, and solid things are not see-through.",
        "cleanliness": "What is drawn is free of seams, stray marks, glitches and added words.",
    },
    "reconstruction": {
        "presence": "Each depicted thing is there, in the right number.",
        "placement": "Things have the right position and size in the frame.",
        "shape": "Silhouettes and proportions are right.",
        "pose": "Gesture, gaze, expression and direction are right.",
        "colour": "Each thing has the right hue, saturation and value.",
        "detail": "Small features, patterns and inscriptions are there.",
    },
    "aesthetic": {
        "brushwork": "Marks have the right size, direction and rhythm, and follow the form.",
        "impasto": "The paint has the right body, thick or thin, on the grain of its support.",
        "glazing": "Glazes, washes and blends let one colour pass through or into another.",
        "edges": "Lines and edges are sharp, soft or lost where they should be.",
        "lighting": "Light and shadow have a source, model the forms and set the contrast.",
        "atmosphere": "Air, distance and the harmony of colours give depth and mood.",
        "composition": "Masses, intervals and leading lines balance the picture and guide the eye.",
    },
}

PAINT_HANDLING = ("brushwork", "impasto", "glazing")
DIMENSIONS = tuple(ONTOLOGY)
CATEGORIES = tuple(name for categories in ONTOLOGY.values() for name in categories)
