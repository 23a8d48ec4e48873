from mailspur.mime.invitations import readable as readable  # MOVED
from mailspur.mime.invitations import properties as properties  # MOVED
