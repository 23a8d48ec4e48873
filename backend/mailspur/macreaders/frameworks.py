from mailspur.documents.macos import SCRIPTS  # MOVED
from mailspur.documents.macos import compile_script  # MOVED
