"""What a change does to skills, and whether it loosens what it is judged by."""
