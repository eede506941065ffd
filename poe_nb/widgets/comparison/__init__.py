"""Combined studies side by side. The widget is in `widget`; `scales` is shared with the charts."""
