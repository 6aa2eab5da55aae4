"""Model repos: their files, their cards, and pushing them to the Hub."""
