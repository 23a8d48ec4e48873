"""A conversation is settled when its messages are indexed, and again when they change."""

from tests.support.launchers import answer, items, offer
from tests.support.old_index import mac_with_format_1
from tests.support.store import APRIL_2023, DAY, mail


def message(name, day, *references):
    date = APRIL_2023 + day * DAY
    return mail(name, "toiture", date=date, message_id=name, references=list(references))


def rows(mac, query="toiture "):
    """Each one's title, its number of messages, and whether it is unread."""
    return [
        (
            row.title,
            next((each for each in row.facts if "messages" in each), ""),
            "unread" in row.icon,
        )
        for row in items(answer(mac, "mail", query))
    ]


def test_two_merge_through_a_message_and_part_when_it_goes(mac):
    mac.receive(message("a", 0), message("b", 1, "a"), message("x", 2), message("y", 3, "x"))
    apart = [("y", "2 messages", False), ("b", "2 messages", False)]
    assert rows(mac) == apart
    (bridge,) = mac.receive(message("z", 4, "b", "y"), read=False)
    assert rows(mac) == [("z", "5 messages", True)]
    mac.assert_equals_fresh_build()
    mac.store.remove(bridge)
    mac.sync()
    assert rows(mac) == apart
    mac.assert_equals_fresh_build()


def test_its_first_message_can_come_last_and_go_first(mac):
    mac.receive(message("b", 1, "a"), message("c", 2, "a"))
    (first,) = mac.receive(message("a", 0))
    assert rows(mac) == [("c", "3 messages", False)]
    mac.store.remove(first)
    mac.sync()
    assert rows(mac) == [("c", "2 messages", False)]
    mac.assert_equals_fresh_build()


def test_it_follows_flags_and_moves_that_read_no_file(mac):
    first, last = mac.receive(message("a", 0), message("b", 1, "a"))
    mac.store.update(last, read=False)
    mac.sync()
    assert rows(mac) == [("b", "2 messages", True)]
    mac.store.move(last, mac.trash)
    mac.sync()
    assert rows(mac) == [("a", "2 messages", False)]
    assert rows(mac, "in:anywhere toiture ") == [("b", "2 messages", True)]
    mac.store.move(first, mac.trash)
    mac.sync()
    assert rows(mac, "in:trash subject:a ") == [("a", "2 messages", True)]
    mac.assert_equals_fresh_build()


def test_of_two_in_one_second_the_row_opens_the_one_that_it_answers(mac):
    mac.receive(message("a", 0), message("b", 1, "a"), message("c", 1, "a"))
    (row,) = items(answer(mac, "mail", ""))
    assert offer(row, "reply").target == row.id


def test_a_migrated_index_has_its_conversations_with_no_store(tmp_path):
    ((_, size, _),) = rows(mac_with_format_1(tmp_path), "lucarnes ")
    assert size == "3 messages"
