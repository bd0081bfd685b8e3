"""The colours of classes and answer categories, the same in every figure and on the page."""

INK = "#1c2530"
MUTED = "#586472"
GREY = "#7b8794"
ALERT = "#a8321e"
GRID = "#e6e9ed"
WHITE = "#ffffff"
HEAT = "#5f9fd8"  # the darkest on which small text is easy to read


def blend(start: str, end: str, fraction: float) -> str:
    """The colour that lies `fraction` of the way from `start` to `end`."""
    channels = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * fraction) for a, b in channels).hex()


def luminance(colour: str) -> float:
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def text_colour(background: str) -> str:
    """Black or white, whichever has more contrast."""
    return "#000000" if luminance(background) > 0.18 else WHITE


# From the colour-blind-safe schemes of Okabe and Ito and of Paul Tol, without the pale ones.
_HUES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#332288"),
    *("#d55e00", "#56b4e9", "#882255", "#999933", "#555555"),
)

# Nobody can tell thirty hues apart, so later classes repeat them darker, then lighter.
# Figures add markers and dashes.
CLASS_COLOURS = [
    *_HUES,
    *(blend(hue, INK, 0.45) for hue in _HUES),
    *(blend(hue, WHITE, 0.4) for hue in _HUES),
]

# Earth and slate, dark and pale by turns. No class has such a dull colour.
NOMINAL_COLOURS = (
    *("#4f5b66", "#e3d5b8", "#8c6d51", "#c5ccd3"),
    *("#2f2a26", "#b8a07e", "#8995a1", "#f0ebe0"),
)


def category_colours(n_categories: int, ordered: bool) -> list[str]:
    """Light to dark along a scale, so that order survives greyscale; otherwise unrelated tones."""
    if ordered:
        steps = max(n_categories - 1, 1)
        return [blend("#d8e4ef", "#1d3a57", i / steps) for i in range(n_categories)]
    return [NOMINAL_COLOURS[i % len(NOMINAL_COLOURS)] for i in range(n_categories)]
