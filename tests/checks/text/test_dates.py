import random
from datetime import date

import pytest

from checks.text.dates import BadDate, parse_date

SPELLINGS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%B %d, %Y",
    "%b. %-d %Y",
    "%-d %B %Y",
    "%d-%b-%Y",
    "%Y, %B %-d",
]


def test_an_unambiguous_spelling_reads_as_its_day():
    chance = random.Random(3)
    for _ in range(500):
        day = date.fromordinal(chance.randrange(720_000, 745_000))
        spellings = [
            *SPELLINGS,
            "%Y-%m-%dT10:30:00Z",
            *(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"] * (day.day > 12)),
        ]
        assert parse_date(day.strftime(chance.choice(spellings))).earliest == day


@pytest.mark.parametrize(
    ("written", "iso"), [("2025", "2025"), ("2025-10", "2025-10"), ("Sept 2025", "2025-09")]
)
def test_a_partial_date_stays_partial(written, iso):
    assert parse_date(written).isoformat() == iso


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("03/04/2026", "ambiguous"),
        ("25/01/26", "four-digit year"),
        ("2026-02-30", "calendar"),
        ("2026-00-10", "calendar"),
        ("Marchish 2026", "no month"),
        ("yesterday", "not a date"),
    ],
)
def test_anything_else_names_its_cause(written, cause):
    with pytest.raises(BadDate, match=cause):
        parse_date(written)
