"""Latent factor models: one score with terms that switch on and off, and one trainer."""
