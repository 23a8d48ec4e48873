from mailspur.search.hits import file_facts as file_facts  # MOVED
from mailspur.search.hits import heading as heading  # MOVED
