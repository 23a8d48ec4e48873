from mailspur.handoff.apps import SCRIPTS as SCRIPTS  # MOVED
from mailspur.handoff.apps import FULL_DISK_ACCESS_PANE as FULL_DISK_ACCESS_PANE  # MOVED
from mailspur.handoff.apps import AUTOMATION_PANE as AUTOMATION_PANE  # MOVED
from mailspur.handoff.apps import ACCESSIBILITY_PANE as ACCESSIBILITY_PANE  # MOVED
from mailspur.handoff.apps import FILES_AND_FOLDERS_PANE as FILES_AND_FOLDERS_PANE  # MOVED
from mailspur.handoff.apps import run_script as run_script  # MOVED
from mailspur.handoff.apps import compile_script as compile_script  # MOVED
from mailspur.handoff.apps import open_item as open_item  # MOVED
