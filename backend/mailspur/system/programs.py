from mailspur.system.subprocesses import run_program  # MOVED
