from mailspur.documents.macos import read_further  # MOVED
from mailspur.documents.macos import switched_on  # MOVED
from mailspur.documents.macos import MacReader  # MOVED

is_switched_on = MacReader.is_switched_on  # TEMPORARY: use reader.is_switched_on()
