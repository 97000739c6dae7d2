"""Brands, and which one a place belongs to. Brands share nothing."""
