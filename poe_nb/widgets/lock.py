"""The lock that all widgets share."""

import threading

LOCK = threading.RLock()
"""Guards the state of all widgets, which cells, comm subshells and watchers change from their
own threads. There is only one, so that linked widgets cannot deadlock."""
