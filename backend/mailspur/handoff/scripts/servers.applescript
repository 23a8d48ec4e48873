-- The servers of the account that has an address. Mail gives no password, and no server for Exchange.
-- Arguments: a marker and the address. Returns up to two lines: "incoming" or "outgoing", then host, port and user name, with tabs.

on run argv
	set vAddress to item 2 of argv
	set vLines to {}
	with timeout of 60 seconds
		tell application "Mail"
			set vAccounts to every account
			repeat with vAccount in vAccounts
				set vAddresses to email addresses of vAccount
				if vAddresses is not missing value and vAddresses contains vAddress then
					try
						set end of vLines to my described("incoming", server name of vAccount, port of vAccount, user name of vAccount)
					end try
					try
						set vServer to delivery account of vAccount
						set end of vLines to my described("outgoing", server name of vServer, port of vServer, user name of vServer)
					end try
					exit repeat
				end if
			end repeat
		end tell
	end timeout
	set AppleScript's text item delimiters to linefeed
	return vLines as text
end run

on described(vKind, vHost, vPort, vUser)
	return vKind & tab & (vHost as text) & tab & (vPort as text) & tab & (vUser as text)
end described
