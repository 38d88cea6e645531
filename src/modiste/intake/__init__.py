"""What goes into the store and comes back out: imports, exports, and a count of what it holds."""
