"""Skills as code. The public Python API is `skillctl.api`."""
