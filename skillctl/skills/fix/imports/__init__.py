"""Imports that go with an edit, for Python, JavaScript, TypeScript, Go, Java and Rust."""
