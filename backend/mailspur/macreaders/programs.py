from mailspur.documents.macos import ReaderFailed  # MOVED
from mailspur.documents.macos import is_available  # MOVED
from mailspur.documents.macos import macos_build  # MOVED
from mailspur.documents.macos import run  # MOVED
from mailspur.documents.macos import _is_on_battery as is_on_battery  # TEMPORARY: use reader.must_wait()
