from tests.support.files import file_states as states  # noqa: F401  # TEMPORARY: use file_states
