-- Fails if Automation or Accessibility is missing. Otherwise returns each menu item of Mail as "Menu > Item".
-- It never starts Mail.

on run argv
	if application "Mail" is not running then error "Mail is not running." number -600
	set vLines to {}
	with timeout of 60 seconds
		tell application "Mail" to count of windows
		tell application "System Events" to tell process "Mail"
			-- The first is the Apple menu.
			repeat with vPosition from 2 to (count of menu bar items of menu bar 1)
				set vBarItem to menu bar item vPosition of menu bar 1
				set vTitles to name of every menu item of menu 1 of vBarItem
				repeat with vTitle in vTitles
					if contents of vTitle is not missing value then set end of vLines to (name of vBarItem) & " > " & vTitle
				end repeat
			end repeat
		end tell
	end timeout
	set AppleScript's text item delimiters to linefeed
	return vLines as text
end run
