from mailspur.documents.cells import SHEET_TITLE  # MOVED
