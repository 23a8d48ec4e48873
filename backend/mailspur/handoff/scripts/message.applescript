-- Act on one stored copy of a message, reached directly by its id, mailbox and account.
-- Arguments: a marker, a verb, the id, account and mailbox, the Message-ID and subject expected, then the verb's own.
-- Variables start with "v" so that none collides with a term of Mail's dictionary.

on run argv
	set {vMarker, vVerb, vRow, vAccount, vPath, vExpectedId, vExpectedSubject} to items 1 thru 7 of argv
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
			else if vVerb is "mark" then
				set read status of vMessage to ((item 8 of argv) is "read")
			else if vVerb is "flag" then
				set vColor to (item 8 of argv) as integer
				set flagged status of vMessage to (vColor is not -1)
				set flag index of vMessage to vColor
			else if vVerb is "move" then
				set vDestination to my findMailbox(item 8 of argv, item 9 of argv)
				move vMessage to vDestination
			else if vVerb is "trash" then
				-- This moves it to the Trash. Mail has no command that erases.
				delete vMessage
			else
				error "Unknown verb." number -1708
			end if
		end tell
	end timeout
	return "done"
end run

-- On My Mac has no account object.
on findMailbox(vAccount, vPath)
	with timeout of 60 seconds
		tell application "Mail"
			if vAccount is "" then return mailbox vPath
			return mailbox vPath of account id vAccount
		end tell
	end timeout
end findMailbox
