"""Signed deliveries to the App, and GitHub's log of them."""

import hmac
import http.client
import json
import time
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit
from uuid import uuid4

from tests.standins.github.records import next_id


@dataclass
class Delivery:
    event: str
    payload: dict
    guid: str = field(default_factory=lambda: str(uuid4()))
    id: int = 0
    status: int = 0  # 0 is no connection
    redelivery: bool = False
    time: float = 0


class Webhooks:
    def __init__(self, secret):
        self.secret = secret
        self.url = None
        self.log = []
        self.held = None  # make it a list, and deliveries wait there to be delivered or dropped by hand

    def send(self, event, payload):
        delivery = Delivery(event, payload)
        if self.held is None:
            return self.deliver(delivery)
        self.held.append(delivery)
        return delivery

    def deliver(self, delivery):
        body = json.dumps(delivery.payload).encode()
        try:
            return self._record(delivery, self.post(delivery.event, body, delivery.guid))
        except (OSError, http.client.HTTPException):
            return self.drop(delivery)

    def drop(self, delivery):
        return self._record(delivery, 0)

    def headers(self, event, body, guid=None):
        return {
            "Content-Type": "application/json",
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": guid or str(uuid4()),
            "X-Hub-Signature-256": "sha256=" + hmac.digest(self.secret.encode(), body, "sha256").hex(),
        }

    def post(self, event, body, guid=None, **changed):
        """The status of the answer. A header that is changed to None is left out."""
        if not self.url:
            raise ConnectionError("the App has no address")
        headers = self.headers(event, body, guid) | {
            name.replace("_", "-"): changed[name] for name in changed
        }
        address = urlsplit(self.url)
        connection = http.client.HTTPConnection(address.netloc, timeout=10)
        try:
            connection.request(
                "POST", address.path, body, {k: v for k, v in headers.items() if v is not None}
            )
            return connection.getresponse().status
        finally:
            connection.close()

    def _record(self, delivery, status):
        again = any(earlier.guid == delivery.guid for earlier in self.log)
        attempt = replace(delivery, id=next_id(), status=status, redelivery=again, time=time.time())
        self.log.append(attempt)
        return attempt
