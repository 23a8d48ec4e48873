"""What is done with a message once it is found: reading it, acting on it, and using its files."""
