"""A relay to a local port that can forget its connections, and tells neither end."""

import asyncio
from contextlib import suppress


class Nat:
    def __init__(self, port):
        self._port, self._era, self._ends = port, 0, []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1")
        self.url = f"redis://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        for each in (self._server, *self._ends):
            each.close()

    def forget(self):
        self._era += 1

    async def _relay(self, near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._ends += [near_writer, far_writer]
        await asyncio.gather(
            self._carry(near_reader, far_writer), self._carry(far_reader, near_writer)
        )

    async def _carry(self, reader, writer):
        era = self._era
        with suppress(ConnectionError):
            while data := await reader.read(1 << 16):
                if era == self._era:
                    writer.write(data)
