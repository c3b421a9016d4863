"""What a table becomes when something happens to it. No database and no clock."""
