from mailspur.drafts.folder import _is_visible

is_visible = _is_visible  # TEMPORARY: use folder.listed, which filters
