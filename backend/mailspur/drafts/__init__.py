"""Drafts are self-contained `.eml` files in a folder of ours, never drafts inside Mail."""
