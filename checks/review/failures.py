"""How a call can fail. The causes are our own words: a server's may hold a key or an address."""


class Incomplete(Exception):
    """There is no usable answer. The message completes "Model review is incomplete: …"."""


class ServerTrouble(Incomplete):
    """The server did not serve the call, so the next may well fail too."""


class Misconfigured(ServerTrouble):
    """Every call will fail in this way."""
