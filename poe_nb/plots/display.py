"""Charts that draw in a notebook without a network, and without any global setting."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import altair as alt

AnyChart = TypeVar("AnyChart", bound=alt.TopLevelMixin)

# Altair's own renderer needs a CDN. JupyterLab has Vega-Lite built in, but only version 5.
_MIME_TYPE = "application/vnd.vegalite.v5+json"
_SCHEMA = "https://vega.github.io/schema/vega-lite/v5.json"
_DENSITY = 2
_COMPOSING = ("__add__", "facet", "repeat")


def offline(chart: AnyChart) -> AnyChart:
    """A copy of any Altair chart that draws offline, and stays a picture on GitHub.

    The charts of `poe.plots` already do, also after `|`, `&`, `+` or any of their methods.
    It is for those from `alt.hconcat` and the like, and for your own.
    """
    if not isinstance(chart, alt.TopLevelMixin):
        raise TypeError(f"Expected an Altair chart, not this {type(chart).__name__}.")
    copy: Any = chart.copy(deep=False)
    if not isinstance(copy, _Offline):
        # Altair refuses attributes that are not in its schema.
        object.__setattr__(copy, "__class__", _offline_class(copy.__class__))
    return copy  # type: ignore[no-any-return]


def own_colours() -> alt.Resolve:
    """For a compound chart, each of whose parts keeps its own colour scale and legend."""
    return alt.Resolve(
        scale=alt.ScaleResolveMap(color="independent"),
        legend=alt.LegendResolveMap(color="independent"),
    )


class _Offline:
    # Altair would merge the two sides' colour scales, which here mean different things.
    def __or__(self: Any, other: Any) -> Any:
        return offline(alt.hconcat(self, other, resolve=own_colours()))

    def __and__(self: Any, other: Any) -> Any:
        return offline(alt.vconcat(self, other, resolve=own_colours()))

    def _repr_mimebundle_(self: Any, *args: Any, **kwargs: Any) -> Any:
        if alt.renderers.active != "default":
            return alt.TopLevelMixin._repr_mimebundle_(self, *args, **kwargs)
        from vl_convert import vegalite_to_png

        spec = self.to_dict(context={"pre_transform": False})
        png = vegalite_to_png(spec, scale=_DENSITY)
        width = int.from_bytes(png[16:20]) // _DENSITY  # From the PNG's header.
        bundle = {
            _MIME_TYPE: spec | {"$schema": _SCHEMA},
            "image/png": png,
            "text/plain": f"alt.{type(self).__name__}(...)",
        }
        return bundle, {"image/png": {"width": width}}


@cache
def _offline_class(plain: type) -> type:
    methods: dict[str, Any] = {
        name: _staying_offline(getattr(plain, name)) for name in _COMPOSING if hasattr(plain, name)
    }
    # Pickle finds a class by its name, and this one has none of its own.
    methods["__reduce__"] = lambda chart: (_restored, (plain, chart._kwds))
    return type(plain.__name__, (_Offline, plain), methods)


def _staying_offline(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args, **kwargs: offline(method(*args, **kwargs))


def _restored(plain: type, properties: dict[str, Any]) -> Any:
    return offline(plain(**properties))
