from mailspur.applemail.store import Copy as Copy  # MOVED
from mailspur.applemail.store import Outline as Outline  # MOVED
from mailspur.system.hashes import digest as digest  # MOVED
