from mailspur.originals import original as original  # MOVED
from mailspur.originals import unavailable as unavailable  # MOVED
from mailspur.index.lookups import stored_copies as stored_copies  # MOVED
from mailspur.index.records import StoredCopy as StoredCopy  # MOVED
