from mailspur.index.tallies import SentMail as SentMail  # MOVED
from mailspur.index.tallies import Signer as Signer  # MOVED
