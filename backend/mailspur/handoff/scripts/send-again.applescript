-- Make the .eml viewer that has just opened editable, by clicking Message > Send Again.
-- The item is found by title alone: its shortcut and its identifier also belong to Send.
-- Arguments: a marker, the window ids from before, then the titles to look for.

on run argv
	set vOldIds to " " & (item 2 of argv) & " "
	set vTitles to items 3 thru -1 of argv
	
	set vNewIds to my waitForNewWindows(vOldIds)
	if (count of vNewIds) is not 1 then error "There is not exactly one new window." number 9002
	set vViewerId to item 1 of vNewIds
	
	with timeout of 60 seconds
		tell application "Mail" to activate
		delay 0.3
		tell application "Mail" to set vFrontId to id of window 1
		if vFrontId is not vViewerId then error "The viewer is not in front." number 9002
		
		tell application "System Events" to tell process "Mail"
			set vItem to missing value
			repeat with vTitle in vTitles
				repeat with vBarItem in menu bar items of menu bar 1
					if exists menu item (vTitle as text) of menu 1 of vBarItem then
						set vItem to menu item (vTitle as text) of menu 1 of vBarItem
						exit repeat
					end if
				end repeat
				if vItem is not missing value then exit repeat
			end repeat
			if vItem is missing value then error "No menu item has such a title." number 9003
			
			repeat with vWindow in windows
				if (count of text fields of vWindow) > 0 then error "A compose window is open." number 9002
			end repeat
			-- In the background, a click reports success and does nothing.
			if not frontmost then error "Mail is not frontmost." number 9002
			set vFocused to value of attribute "AXFocusedWindow"
			if not (value of attribute "AXMain" of vFocused) then error "The viewer is not main." number 9002
			if (count of sheets of vFocused) > 0 then error "The viewer has a sheet." number 9002
			if not (enabled of vItem) then error "The item is disabled." number 9002
		end tell
		
		tell application "Mail" to set vFrontId to id of window 1
		if vFrontId is not vViewerId then error "The viewer is no longer in front." number 9002
		tell application "System Events" to click vItem
	end timeout
	
	set vComposeIds to my waitForNewWindows(vOldIds & (vViewerId as text) & " ")
	if vComposeIds is {} then error "No compose window opened." number 9002
	return "done"
end run

on waitForNewWindows(vOldIds)
	with timeout of 30 seconds
		repeat 50 times
			delay 0.2
			-- Looping over the reference, and not over a copy, fails with -1700.
			tell application "Mail" to set vIds to id of every window
			set vNewIds to {}
			repeat with vId in vIds
				if vOldIds does not contain (" " & (vId as text) & " ") then set end of vNewIds to contents of vId
			end repeat
			if vNewIds is not {} then exit repeat
		end repeat
	end timeout
	return vNewIds
end waitForNewWindows
