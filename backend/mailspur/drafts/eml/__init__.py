"""The bytes of an `.eml` file: writing a draft, reading one, and changing one in place."""
