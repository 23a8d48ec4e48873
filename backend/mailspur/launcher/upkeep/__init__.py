"""The lists behind `mail >` and Manage Mailspur, which both launchers draw as they are."""
