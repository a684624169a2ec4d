"""Guards worth trying for a draft, read off the places where it should and should not edit."""
