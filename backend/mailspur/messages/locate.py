from mailspur.messages.in_mail import SECONDS_FOR_A_TURN as _SECONDS_FOR_A_TURN  # MOVED
