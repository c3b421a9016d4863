"""What clients send and get: bodies, answers, calendars and spreadsheets."""
