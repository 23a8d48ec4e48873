from mailspur.maintenance.chores import refresh  # MOVED
from mailspur.maintenance.chores import rebuild  # MOVED
from mailspur.maintenance.chores import open_log  # MOVED
from mailspur.maintenance.chores import open_data_folder  # MOVED
