-- Act on one stored copy of a message, reached directly by its id, mailbox and account.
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
