from mailspur.index.lookups import Appearance as Appearance  # MOVED
from mailspur.index.lookups import appearances as appearances  # MOVED
from mailspur.index.lookups import keys_of_copies as keys_of_copies  # MOVED
