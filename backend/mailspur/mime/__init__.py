"""What a message says and carries, wherever it comes from. Nothing here knows Mail's store.

`parse` splits it into parts, and `walk` sorts those into the records of `content`.

Not only workers read messages. So do excerpts, and a sync of a few messages, with no limit on time
or memory. Hence every step here takes linear time, and has limits of its own.
"""
