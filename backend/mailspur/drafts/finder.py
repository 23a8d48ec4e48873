from mailspur.drafts.disk_search import find_on_disk as find_on_disk  # MOVED
from mailspur.drafts.disk_search import on_disk as on_disk  # MOVED
