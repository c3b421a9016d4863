"""How people prove who they are, and what each role may do."""
