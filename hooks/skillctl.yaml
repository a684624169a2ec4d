# skillctl's settings. Every key is optional, and an unknown one is an error.
format: 1
# Where new skills go. Those in other directories are found too.
skills_dir: %%skills_dir
%%default_branch
# The agent hosts that the team uses. Proposals carry the links that they need.
# hosts: [claude-code, codex]

# Skills that no automatic change may touch.
# pinned: [a-vendored-skill]

# The weekly mining stops while this many proposals are open; 0 turns it off.
# mine: { max_open: 3 }
