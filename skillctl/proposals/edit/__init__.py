"""Starting, correcting, restoring and retiring skills."""
