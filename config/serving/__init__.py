"""One server process: how it starts, takes connections and reports on itself."""
