"""Tables, photos and models on disk."""
