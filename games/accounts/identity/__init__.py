"""One person, one history: merging two accounts, and exporting or erasing one."""
