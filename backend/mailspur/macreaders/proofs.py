from mailspur.documents.macos import SAMPLES  # MOVED
from mailspur.documents.macos import SAMPLE_WORDS  # MOVED
from mailspur.documents.macos import MacReader  # MOVED

objection_to = MacReader.objection  # TEMPORARY: use reader.objection()
