"""Sending a draft's own file. No other package uses the network, and no launcher uses this one."""
