"""Read what users bring: texts, tables, tokens and labels."""
