-- Put a file on the clipboard, as Copy does in Finder.

on run argv
	set the clipboard to (POSIX file (item 2 of argv))
	return "done"
end run
