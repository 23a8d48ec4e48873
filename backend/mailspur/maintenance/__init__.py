"""Looking after Mailspur's own data: refreshing, tidying and removing it."""
