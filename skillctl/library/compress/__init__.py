"""`compress`: finding the macros that skills share."""
