from mailspur.demo.store_writer import Mail as Mail  # MOVED
