from mailspur.drafts.recipients import RecipientCompletion as Completion  # MOVED
from mailspur.drafts.recipients import complete_names as complete_names  # MOVED
from mailspur.drafts.recipients import complete_recipients as complete_recipients  # MOVED
