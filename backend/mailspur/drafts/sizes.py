from mailspur.drafts.attaching import measure as measure  # MOVED
from mailspur.drafts.attaching import encoded_size as encoded  # MOVED
from mailspur.drafts.attaching import size_warnings as warnings  # MOVED
