"""Skills as graphs of typed sections."""
