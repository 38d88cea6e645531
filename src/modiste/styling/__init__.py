"""Whole outfits, capsules and styles, in numbers only."""
