from mailspur.messages.in_mail import flag  # MOVED
from mailspur.messages.in_mail import mark  # MOVED
from mailspur.messages.in_mail import move  # MOVED
from mailspur.messages.in_mail import open_message  # MOVED
from mailspur.messages.in_mail import respond  # MOVED
from mailspur.messages.in_mail import trash  # MOVED
from mailspur.messages.in_mail import SECONDS_FOR_MOVE  # MOVED
