"""Regular expressions that are compiled on first use. A hook needs few of those that its modules define."""

import re
from typing import Any, cast


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """It has a compiled pattern's methods, and is not one: `re.sub` and its like won't take it."""
    return cast(re.Pattern[str], _Pattern(source, flags))


class _Pattern:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = (source, flags)

    def __getattr__(self, name: str) -> Any:
        """Python comes here only for what isn't set, so later calls cost nothing more."""
        found = getattr(re.compile(*self._arguments), name)
        setattr(self, name, found)
        return found
