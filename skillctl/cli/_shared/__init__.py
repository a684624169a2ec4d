"""What several commands share: options, output formats and the crash log."""
