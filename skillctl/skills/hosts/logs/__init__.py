"""Readers of the session logs that agent hosts keep on the user's machine. Start in `sessions.py`."""
