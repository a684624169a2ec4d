"""The one model client: screened, cached and budgeted."""
