"""Every widget, and what a user can do to it."""

from collections.abc import Callable
from typing import Any, NamedTuple

Move = Callable[[Any], object]
"""Takes the widget's Playwright locator."""

PAINTED = ".poe canvas[data-painted]"


class Gesture(NamedTuple):
    """Moves that are timed one by one. The slowest counts."""

    name: str
    moves: list[Move]


class Widget(NamedTuple):
    code: str
    gestures: list[Gesture]
    ready: str = PAINTED


def _set(element: Any, value: object, event: str) -> None:
    script = "(own, [value, type]) => { own.value = value; own.dispatchEvent(new Event(type)) }"
    element.evaluate(script, [str(value), event])


def slide(label: str, *values: float) -> list[Move]:
    selector = f"input[aria-label='{label}']"
    return [lambda w, value=value: _set(w.locator(selector), value, "input") for value in values]


def nudge(label: str) -> list[Move]:
    """For a slider whose range depends on the data."""
    selector = f"input[aria-label='{label}']"
    return [lambda w, key=key: w.locator(selector).press(key) for key in ("PageUp", "PageDown")]


def choose(label: str, *values: str) -> list[Move]:
    selector = f"select[aria-label='{label}']"
    return [lambda w, v=value: _set(w.locator(selector).first, v, "change") for value in values]


def _click(selector: str) -> Move:
    return lambda w: w.locator(selector).first.evaluate("element => element.click()")


def press(*labels: str) -> list[Move]:
    """Each label is the start of a button's name."""
    return [_click(f"button[aria-label^='{label}']") for label in labels]


def tick(label: str) -> list[Move]:
    return [_click(f".poe-check:has-text('{label}') input")] * 2


def keys(*names: str) -> list[Move]:
    return [lambda w, name=name: w.locator("canvas").first.press(name) for name in names]


def search(label: str = "Find a gene") -> list[Move]:
    selector = f"input[aria-label='{label}']"
    return [
        lambda w: w.locator(selector).first.fill("1"),
        lambda w: w.locator(selector).first.press("Enter"),
    ]


def pointer(action: str, x: float, y: float, to: tuple[float, float] | None = None) -> list[Move]:
    """A hover, wheel, click or drag, at shares of the figure's size."""

    def move(widget: Any) -> None:
        canvas, mouse = widget.locator("canvas").first, widget.page.mouse
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()

        def go(x: float, y: float) -> None:
            mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])

        go(x, y)
        if action == "hover":
            return
        # What the approach sets off is not part of the gesture.
        widget.page.evaluate("gestureSeconds()")
        if action == "wheel":
            mouse.wheel(0, -100)
            return
        mouse.down()
        if to:
            go(*to)
        mouse.up()

    return [move]


_DISPLAY = [
    Gesture("colours", choose("Colours", "green-red", "blue-red")),
    Gesture("annotations", tick("time")),
]

MINING_SLIDERS = [
    Gesture("over", slide("Over", 0.1, 0.25, 0.15)),
    Gesture("under", slide("Under", 0, 0.2, 0.05)),
    Gesture("coherence", slide("Coherence", 0.2, 0.7, 0.4)),
    Gesture("agreement", slide("Agreement", 0.2, 0.7, 0.3)),
    Gesture("sets", slide("Sets", 8, 4)),
    Gesture("genes a set", slide("Genes a set", 25, 10)),
]

WIDGETS = [
    Widget(
        "poe.Heatmap(fit)",
        [
            Gesture("hover", pointer("hover", 0.4, 0.5) + pointer("hover", 0.5, 0.6)),
            Gesture("select a cell", pointer("click", 0.3, 0.5)),
            Gesture("select a block", pointer("drag", 0.2, 0.3, (0.6, 0.8)) + press("Clear")),
            Gesture("scale", press("Original", "Denoised", "POE")),
            Gesture("side by side", choose("Side by side", "original", "")),
            Gesture("zoom", pointer("wheel", 0.4, 0.5) + press("Zoom in on samples")),
            Gesture("pan", pointer("drag", 0.4, 0.5, (0.42, 0.55))),
            Gesture("keys", keys("ArrowDown", "Enter", "0")),
            Gesture("search", search() + press("Show all")),
            Gesture("sample order", choose("Samples", "annotation 0", "given -1", "clustered -1")),
            Gesture("gene order", choose("Genes", "given", "clustered")),
            *_DISPLAY,
            Gesture("code", press("Code")),
        ],
    ),
    Widget(
        "poe.MiningPlot(fit)",
        [
            *MINING_SLIDERS,
            Gesture("map", pointer("click", 0.85, 0.15)),
            Gesture("point at a gene", pointer("hover", 0.4, 0.08) + pointer("click", 0.4, 0.08)),
            Gesture("keys", keys("ArrowDown", "ArrowDown", "Enter")),
            Gesture("pin, drop", press("Pin", "Pin", "Drop", "Restore")),
            Gesture("search, grow", search() + press("Grow a set")),
            Gesture("sample order", choose("Sample order", "shared", "own")),
            *_DISPLAY,
        ],
    ),
    Widget(
        "poe.GeneView(fit)",
        [
            Gesture("hover", pointer("hover", 0.3, 0.5) + pointer("hover", 0.4, 0.5)),
            Gesture("select", pointer("drag", 0.2, 0.4, (0.5, 0.4)) + press("Clear")),
            Gesture("search", search()),
            Gesture("density axis", choose("Density axis", "sqrt", "linear")),
            *_DISPLAY,
        ],
    ),
    Widget(
        "poe.MixtureLab(fit)",
        [
            Gesture("sliders", nudge("σ noise") + nudge("π⁺ share")[:1] + press("Fitted values")),
            Gesture("search", search()),
        ],
    ),
    Widget(
        "poe.ProfileBuilder(fit, genes[:3], time='time', event='event')",
        [
            Gesture("select", keys("ArrowDown", "Space")),
            Gesture(
                "merge",
                [lambda w: (w.get_by_label("Class name").fill("a"), press("Merge into")[0](w))],
            ),
            Gesture("view", press("Annotation", "Survival", "Samples")),
            Gesture("list", choose("List", "all", "seen")),
            Gesture("add, move, remove a gene", search("Add a gene") + press("Move", "Remove")),
        ],
    ),
    Widget("poe.ProfileBuilder(fit, genes)", [Gesture("move a gene", press("Move"))]),
    Widget(
        "poe.Comparison(merged)",
        [
            Gesture("threshold", nudge("Reproducibility threshold")),
            Gesture("scale", press("Z-scores", "Separate POE", "Original")),
            Gesture("next gene", press("Less reproducible") + search()),
            Gesture("select", keys("ArrowRight", "Enter")),
            Gesture("colour", choose("Colour by", "", "0")),
        ],
    ),
    Widget(
        "poe.explore(fit)",
        [
            Gesture("select a cell", pointer("click", 0.3, 0.5)),
            Gesture("select a block", pointer("drag", 0.2, 0.4, (0.6, 0.8)) + press("Clear")),
            Gesture("add to the profile", press("Add to profile")),
            *_DISPLAY,
        ],
        ".poe-part-builder canvas[data-painted]",
    ),
]
