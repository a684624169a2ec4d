"""`mine --agent-logs`: the corrections that a user gave coding agents, and the edits that answered them."""
