"""Reading Apple Mail's store. Nothing here writes to it, or knows of the index.

`store` joins Mail's database (`envelope`) and its files (`layout`) into copies of messages, and
`emlx` reads one of those files.
"""
