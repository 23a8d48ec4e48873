-- The ids of Mail's windows, separated by spaces. Starts Mail, and lets it restore its old windows first.

on run argv
	set vWasRunning to application "Mail" is running
	with timeout of 60 seconds
		tell application "Mail"
			activate
			if not vWasRunning then delay 3
			set vIds to id of every window
		end tell
	end timeout
	set AppleScript's text item delimiters to " "
	return vIds as text
end run
