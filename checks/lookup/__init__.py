"""Opens sources. This table is all that a run pays for until a citation needs one."""

from collections.abc import Callable
from typing import NamedTuple

from checks.config import Config
from checks.locators import is_in_repository
from checks.lookup.cases import is_case
from checks.lookup.pages import is_on_the_web
from checks.lookup.provisions import is_provision
from checks.lookup.works import is_scholarly
from checks.model.citations import Citation


class LookUp(NamedTuple):
    wants: Callable[[Citation, Config], bool]
    # Has `async def look_up(citation: Citation, place: Place, session: Session) -> Evidence | None`.
    module: str
    needs_network: bool = True


LOOK_UPS = (
    LookUp(is_in_repository, "checks.lookup.pages.repository", needs_network=False),
    LookUp(is_on_the_web, "checks.lookup.pages.web"),
    LookUp(is_case, "checks.lookup.cases.verify"),
    LookUp(is_provision, "checks.lookup.provisions.verify"),
    LookUp(is_scholarly, "checks.lookup.works.verify"),
)
