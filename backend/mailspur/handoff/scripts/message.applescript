-- Act on stored copies of messages, each reached directly by its id, mailbox and account.
-- Arguments: a marker, a verb, then seven for each copy: its id, account and mailbox, the Message-ID or else the subject
-- expected, and two of the verb's own. It returns a line for each that failed: its id, the error's number and its text.
-- Nothing here uses Mail's "delete", which erases if the account is set to keep no deleted messages.
-- Variables start with "v" so that none collides with a term of Mail's dictionary.

on run argv
	set vFailures to ""
	repeat with vAt from 3 to (count of argv) by 7
		try
			set vValues to items vAt thru (vAt + 6) of argv
			set vDone to my actOn(item 2 of argv, vValues)
		on error vText number vNumber
			-- Canceled, or Mail has quit, hangs or may not be controlled: the others would fare no better.
			if {-128, -600, -609, -1712, -1743} contains vNumber then error vText number vNumber
			set vFailures to vFailures & (item vAt of argv) & " " & (vNumber as text) & " " & vText & linefeed
		end try
	end repeat
	return vFailures
end run

on actOn(vVerb, vValues)
	set {vRow, vAccount, vPath, vExpectedId, vExpectedSubject, vFirst, vSecond} to vValues
	set vMailbox to my findMailbox(vAccount, vPath)
	with timeout of 60 seconds
		tell application "Mail"
			-- The plain term collides with the property "message id", and does not compile.
			set vMessage to «class mssg» id (vRow as integer) of vMailbox
			
			-- Mail reuses ids after a rebuild.
			if vExpectedId is "" then
				set vIsSame to (subject of vMessage) is vExpectedSubject
			else
				considering case
					set vIsSame to (message id of vMessage) is vExpectedId
				end considering
			end if
			if not vIsSame then error "That id is now another message." number 9001
			
			if vVerb is "open" then
				open vMessage
				activate
			else if vVerb is "reply" then
				-- The content is left alone: writing it empties a reply and strips a forward of its files.
				reply vMessage with opening window
				activate
			else if vVerb is "reply-all" then
				reply vMessage with opening window and reply to all
				activate
			else if vVerb is "forward" then
				forward vMessage with opening window
				activate
			else if {"read", "unread"} contains vVerb then
				set read status of vMessage to (vVerb is "read")
			else if vVerb is "flag" then
				set vColor to vFirst as integer
				set flagged status of vMessage to (vColor is not -1)
				set flag index of vMessage to vColor
			else if vVerb is "move" then
				-- One at a time: Mail refuses to move a list.
				set vDestination to my findMailbox(vFirst, vSecond)
				move vMessage to vDestination
			else
				error "Unknown verb." number -1708
			end if
		end tell
	end timeout
	return true
end actOn

-- On My Mac has no account object.
on findMailbox(vAccount, vPath)
	with timeout of 60 seconds
		tell application "Mail"
			try
				if vAccount is "" then return (get mailbox vPath)
				return (get mailbox vPath of account id vAccount)
			on error vText number vNumber
				if vNumber is not -1728 then error vText number vNumber
			end try
			
			-- Some iCloud folders, and names that start with "_", are listed but cannot be asked for by name.
			if vAccount is "" then
				set vMailboxes to every mailbox
			else
				if not (exists account id vAccount) then error "No such account." number 9007
				set vMailboxes to every mailbox of account id vAccount
			end if
			set vMatches to {}
			repeat with vMailbox in vMailboxes
				if vPath ends with (name of vMailbox) then
					if my pathOf(contents of vMailbox) is vPath then set end of vMatches to contents of vMailbox
				end if
			end repeat
		end tell
	end timeout
	if (count of vMatches) is not 1 then error "Not exactly one mailbox has that path." number 9007
	return item 1 of vMatches
end findMailbox

-- A mailbox's name is only the last part of its path.
on pathOf(vMailbox)
	with timeout of 60 seconds
		tell application "Mail"
			set vPath to name of vMailbox
			set vParent to vMailbox
			repeat 50 times
				try
					set vParent to container of vParent
					set vClass to class of vParent
				on error
					exit repeat
				end try
				-- The codes of a mailbox, and of a folder of mailboxes such as [Gmail]. Above those is the account.
				if vClass is not «class mbxp» and vClass is not «class mbxc» then exit repeat
				set vPath to (name of vParent) & "/" & vPath
			end repeat
		end tell
	end timeout
	return vPath
end pathOf
