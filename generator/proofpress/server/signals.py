"""Something that changes, and can be waited for."""

import secrets

import anyio

LONGEST_WAIT = 60


class Signal:
    def __init__(self) -> None:
        # A revision from before a restart must not pass for the present one.
        self.revision = secrets.randbelow(2**40)
        self._event: anyio.Event | None = None
        self._is_over = False

    def raise_(self) -> None:
        self.revision += 1
        if self._event:
            self._event.set()
        self._event = None

    def end(self) -> None:
        """Nobody waits any more, so that the server can stop."""
        self._is_over = True
        self.raise_()

    async def wait(self, since: int | None, seconds: float) -> bool:
        """Until it differs from a revision, by default the present one. Says whether it does."""
        since = self.revision if since is None else since
        if since == self.revision and not self._is_over:
            self._event = self._event or anyio.Event()
            with anyio.move_on_after(min(seconds, LONGEST_WAIT)):
                await self._event.wait()
        return since != self.revision
