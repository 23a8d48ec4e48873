from mailspur.messages.details import Detail as Detail  # MOVED
from mailspur.messages.details import DetailKind as DetailKind  # MOVED
from mailspur.messages.details import details_in as details_in  # MOVED
