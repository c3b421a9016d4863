"""What every route and page shares: errors, limits, JSON, paging, the schema."""
