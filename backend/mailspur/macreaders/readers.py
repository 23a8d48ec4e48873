from mailspur.documents.macos import READERS  # MOVED
from mailspur.documents.macos import VISION  # MOVED
from mailspur.documents.macos import MacReader  # MOVED

takes = MacReader.takes  # TEMPORARY: use reader.takes()
