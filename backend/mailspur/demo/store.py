from mailspur.demo.store_writer import Account as Account  # MOVED
from mailspur.demo.store_writer import Box as Box  # MOVED
from mailspur.demo.store_writer import STORE_UUID as STORE_UUID  # MOVED
from mailspur.demo.store_writer import StoreWriter as StoreWriter  # MOVED
