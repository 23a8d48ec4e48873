"""Checking, on the user's own Mac, what Mailspur relies on. No mail is changed or sent."""
