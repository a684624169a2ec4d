"""`doctor`: what this machine has, and which skills each host would load."""
