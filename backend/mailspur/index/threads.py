from mailspur.index.lookups import Member as Member  # MOVED
from mailspur.index.lookups import members as members  # MOVED
from mailspur.index.lookups import thread_of as thread_of  # MOVED
from mailspur.index.lookups import in_conversations as in_conversations  # MOVED
from mailspur.index.lookups import with_message_id as with_message_id  # MOVED
