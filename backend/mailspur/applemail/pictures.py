from mailspur.mime.pictures import has_made_up_name as has_made_up_name  # MOVED
