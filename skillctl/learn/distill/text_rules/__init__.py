"""The search for rules: from changes to windows, patterns, templates and guards."""
