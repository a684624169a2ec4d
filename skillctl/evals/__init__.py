"""Running holdouts, and what counts as proof."""
