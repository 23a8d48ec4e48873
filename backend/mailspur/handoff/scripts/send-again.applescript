-- Make the .eml viewer that has just opened editable, by clicking Message > Send Again.
-- The item is found by title alone: its shortcut and its identifier also belong to Send.
-- Arguments: a marker, the window ids from before, the draft's subject, then the titles to look for.

on run argv
	set vOldIds to " " & (item 2 of argv) & " "
	set vSubject to item 3 of argv
	set vTitles to items 4 thru -1 of argv
	
	-- Only here do these two numbers mean a missing permission. Later they mean that a window has gone.
	try
		with timeout of 60 seconds
			tell application "System Events" to tell process "Mail" to count of menu bar items of menu bar 1
		end timeout
	on error vText number vNumber
		if {-1719, -1728} does not contain vNumber then error vText number vNumber
		error vText number -25211
	end try
	
	set vNewIds to my waitForNewWindows(vOldIds, 10)
	if vNewIds is {} then
		if my closeOldViewer(vSubject) then return "closed an old viewer"
		set vNewIds to my waitForNewWindows(vOldIds, 65)
	end if
	if (count of vNewIds) is not 1 then error "There is not exactly one new window." number 9002
	set vViewerId to item 1 of vNewIds
	
	-- Mail takes a moment to come forward and to load the message. A window may close while it is looked at.
	-- Only the checks are repeated, never the click.
	repeat with vAttempt from 1 to 20
		try
			set vItem to my itemIfSafe(vViewerId, vSubject, vTitles)
			exit repeat
		on error vText number vNumber
			if vAttempt is 20 or {9002, 9003, -1719, -1728} does not contain vNumber then error vText number vNumber
		end try
	end repeat
	with timeout of 60 seconds
		tell application "System Events" to click vItem
	end timeout
	
	set vComposeIds to my waitForNewWindows(vOldIds & (vViewerId as text) & " ", 100)
	if vComposeIds is {} then error "No compose window opened." number 9002
	-- Attachments are still loading into the new window. A viewer that will not close does no harm.
	delay 1
	try
		with timeout of 10 seconds
			tell application "Mail" to close window id vViewerId
		end timeout
	end try
	return "done"
end run

-- The Send Again item, or an error if a click could reach anything but this draft's viewer.
on itemIfSafe(vViewerId, vSubject, vTitles)
	with timeout of 60 seconds
		tell application "Mail" to activate
		delay 0.3
		tell application "System Events" to tell process "Mail"
			-- In the background, a click reports success and does nothing.
			if not frontmost then error "Mail is not frontmost." number 9002
			repeat with vWindow in windows
				if (count of text fields of vWindow) > 0 then
					if (name of vWindow) is vSubject then error "The draft is being edited." number 9008
					error "A compose window is open." number 9002
				end if
			end repeat
			set vFocused to value of attribute "AXFocusedWindow"
			if vFocused is missing value then error "No window has the focus." number 9002
			if not (value of attribute "AXMain" of vFocused) then error "The viewer is not main." number 9002
			if (count of sheets of vFocused) > 0 then error "The viewer has a sheet." number 9002
			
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
			if not (enabled of vItem) then error "The item is disabled." number 9002
		end tell
		
		tell application "Mail"
			if (id of window 1) is not vViewerId then error "The viewer is not in front." number 9002
			if vSubject is not "" and (name of window 1) does not contain vSubject then error "The viewer shows another message." number 9002
		end tell
	end timeout
	return vItem
end itemIfSafe

-- Opening a file that is already shown only brings its window forward.
on closeOldViewer(vSubject)
	with timeout of 60 seconds
		tell application "Mail"
			if not (exists window 1) then return false
			set vFrontId to id of window 1
			if (name of window id vFrontId) is not vSubject then return false
		end tell
		tell application "System Events" to tell process "Mail"
			if (count of text fields of window 1) > 0 then error "The draft is being edited." number 9008
		end tell
		tell application "Mail" to close window id vFrontId
	end timeout
	return true
end closeOldViewer

on waitForNewWindows(vOldIds, vAttempts)
	with timeout of 30 seconds
		repeat vAttempts times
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
