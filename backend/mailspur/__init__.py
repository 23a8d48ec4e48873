"""Search Apple Mail from a launcher.

Every module here is internal. The public surface is the command line, its JSON and the settings.
"""

__version__ = "1.2.0"
JSON_VERSION = 1
