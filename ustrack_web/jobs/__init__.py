"""Background work: rows that workers claim under a lease."""
