"""The Python half of the widgets: state and presentation. The browser half is in widgets/."""
