"""Per-frame measures, curves and their aggregation."""
