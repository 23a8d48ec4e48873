"""What a message says and carries, wherever it comes from. Nothing here knows Mail's store.

`parse` splits it into parts, and `walk` sorts those into the records of `content`.
"""
