"""The default model: many signals, a linear blend of them over the catalog, and trees that rerank its best."""
