-- Build a compose window from a draft's fields.
-- Arguments: a marker, the sender as "Name <address>", subject and text, then pairs of a kind and a value.
-- The kinds are from (the sender's bare address), to, cc, bcc, name (that of the next recipient) and file.

on run argv
	set {vMarker, vSender, vSubject, vText} to items 1 thru 4 of argv
	set vSenderAddress to ""
	set vName to ""
	set vFiles to {}
	
	with timeout of 60 seconds
		tell application "Mail"
			-- This reference is by id. Sent messages stay listed, so a position could be another one.
			set vMessage to make new outgoing message with properties {subject:vSubject, content:vText & return & return, visible:true}
		end tell
		
		repeat with vPosition from 5 to (count of argv) by 2
			set vKind to item vPosition of argv
			set vValue to item (vPosition + 1) of argv
			if vKind is "file" then
				set end of vFiles to (POSIX file vValue) as alias
			else if vKind is "from" then
				set vSenderAddress to vValue
			else if vKind is "name" then
				set vName to vValue
			else
				tell application "Mail" to tell vMessage
					set vPerson to {address:vValue}
					if vName is not "" then set vPerson to {address:vValue, name:vName}
					if vKind is "to" then make new to recipient at end of to recipients with properties vPerson
					if vKind is "cc" then make new cc recipient at end of cc recipients with properties vPerson
					if vKind is "bcc" then make new bcc recipient at end of bcc recipients with properties vPerson
				end tell
				set vName to ""
			end if
		end repeat
		
		tell application "Mail"
			-- Files load in the background, and without these pauses some are silently dropped.
			repeat with vFile in vFiles
				tell vMessage to make new attachment with properties {file name:(contents of vFile)} at after the last paragraph of content
				delay 1
			end repeat
			-- Set last, or the first saved copy has no recipients.
			if vSender is not "" then
				set sender of vMessage to vSender
				-- Should Mail not accept the name, the right account matters more.
				if not (my hasAddress(sender of vMessage, vSenderAddress)) then set sender of vMessage to vSenderAddress
			end if
			if vFiles is not {} then delay 2
			activate
		end tell
	end timeout
	return "done"
end run

on hasAddress(vPerson, vAddress)
	return vPerson is vAddress or vPerson ends with ("<" & vAddress & ">")
end hasAddress
