"""Sending a draft's own file. Nothing else in Mailspur uses the network, and no launcher this."""
