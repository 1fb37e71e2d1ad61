"""One run's conversations with a language model: cached, several at a time, and stopped together."""

import asyncio
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from revtools.errors import RecordError, RevtoolsError, UsageError, counted, log, progress
from revtools.llm.cache import Cache
from revtools.llm.replies import InvalidReply, ServerFault
from revtools.llm.server import Message, Server

if TYPE_CHECKING:
    from revtools.llm.client import Client

_FAILED_DRAFTS_IN_A_ROW = 5
_CHARACTERS_PER_TOKEN = 4


@dataclass(frozen=True)
class Conversation:
    turns: tuple[str, ...]
    """What the user says. The reply to the last turn is the result."""
    wanted: str
    """What it is for, to name in an error."""
    draft: str
    """What it is about. Failures on one draft count once towards stopping the run."""
    system: str = ""
    schema: dict[str, Any] | None = field(default=None, compare=False)
    """A JSON Schema, for servers that can hold a model to one."""
    check: Callable[[str], object] = field(default=str, compare=False)
    """Raises InvalidReply. The model then gets one more try."""
    reply_tokens: int = 100
    """A guess, for a dry run."""


class Session:
    """Use it in `with` blocks, which may nest, from any number of threads.

    Requests run on an event loop in one thread of its own. There they need no locks, and can be cancelled in flight.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        seed: int = 0,
        cache: Path | str | None = None,
        concurrency: int = 4,
        timeout: float = 120,
        dry_run: bool = False,
    ) -> None:
        if not model.strip():
            raise UsageError("--llm is blank. Give it the name of a model, as its server knows it.")
        if concurrency < 1 or not timeout > 0:
            raise UsageError("--concurrency and --timeout must be above 0.")
        self.model, self.server, self.seed, self.timeout = model, Server.at(base_url), seed, timeout
        self.concurrency, self.dry_run = concurrency, dry_run
        self.usage: Counter[str] = Counter()
        self._folder = cache
        self._client: Client | None = None
        self._running: dict[Conversation, asyncio.Task[str]] = {}
        self._failed_drafts: set[str] = set()
        self._stop: RevtoolsError | None = None
        self._closing = threading.Lock()
        self._users = 0

    def __enter__(self) -> Self:
        if not self._users:
            self._cache = Cache(self._folder)
            self._slots = asyncio.Semaphore(self.concurrency)
            self._loop = asyncio.new_event_loop()
            self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
            self._thread.start()
        self._users += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._users -= 1
        if self._users:
            return
        with self._closing:
            asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._cache.close()
        log.info(f"{self._report()}.")
        if self.dry_run and not self.usage:
            log.info("a dry run passes no records down a pipe. To count `label` and `predict` together, use `check`.")

    def replies(self, conversations: Iterable[Conversation]) -> list[str]:
        """In a dry run, a reply that is not in the cache is counted, and comes back empty."""
        wanted = list(conversations)
        with self._closing:  # A request handed to a stopped loop would wait for ever.
            if self._stop:
                raise self._stop
            future = asyncio.run_coroutine_threadsafe(self._gather(wanted), self._loop)
        try:
            return future.result()
        except CancelledError:
            raise self._stop or RevtoolsError("the requests were cancelled.") from None

    async def _gather(self, conversations: list[Conversation]) -> list[str]:
        # A draft that ends one pair and starts the next is asked about once.
        for each in conversations:
            if each not in self._running:
                self._running[each] = asyncio.create_task(self._converse(each))
        results = await asyncio.gather(*(self._running[each] for each in conversations), return_exceptions=True)
        for result in results:
            if isinstance(result, BaseException):
                raise self._stop or result
        return [str(result) for result in results]

    async def _converse(self, conversation: Conversation) -> str:
        messages: list[Message] = [{"role": "system", "content": conversation.system}] if conversation.system else []
        try:
            async with self._slots:
                for turn in conversation.turns:
                    messages.append({"role": "user", "content": turn})
                    messages.append({"role": "assistant", "content": await self._reply(messages, conversation)})
        except RecordError as error:
            if isinstance(error, ServerFault):
                self._failed_drafts.add(conversation.draft)
                if len(self._failed_drafts) >= _FAILED_DRAFTS_IN_A_ROW:
                    self._halt(RevtoolsError(f"{_FAILED_DRAFTS_IN_A_ROW} drafts in a row failed: {error}"))
            raise RecordError(f"no {conversation.wanted}: {error}") from None
        except RevtoolsError as error:
            self._halt(error)
            raise
        finally:
            del self._running[conversation]
        return messages[-1]["content"]

    async def _reply(self, messages: list[Message], conversation: Conversation) -> str:
        if self._stop:
            raise self._stop
        key = {"server": self.server.url, "model": self.model, "messages": messages, "seed": self.seed}
        if reply := self._cache.get(key):
            self.usage["cached"] += 1
        elif self.dry_run:
            sent = sum(len(message["content"].encode(errors="replace")) for message in messages)
            self.usage.update(
                calls=1, prompt_tokens=sent // _CHARACTERS_PER_TOKEN, completion_tokens=conversation.reply_tokens
            )
        else:
            reply = self._cache.keep(key, await self._checked_reply(messages, conversation))
            self._failed_drafts.clear()
        progress.info(self._report())
        return reply or ""

    async def _checked_reply(self, messages: list[Message], conversation: Conversation) -> str:
        if not self._client:  # Made late, so that a rerun needs neither a key nor the slow import.
            from revtools.llm.client import Client

            self._client = Client(self.server, self.model, self.seed, self.timeout, self.usage)
        reply = await self._client.reply(messages, conversation.schema)
        try:
            conversation.check(reply)
            return reply
        except InvalidReply as fault:
            correction = f"That reply cannot be used: {fault}. Send the whole JSON object again, corrected."
        turns = [{"role": "assistant", "content": reply}, {"role": "user", "content": correction}]
        reply = await self._client.reply([*messages, *turns], conversation.schema)
        try:
            conversation.check(reply)
            return reply
        except InvalidReply as fault:
            message = f"{self.model} twice gave a reply that cannot be used ({fault}). Try a more capable model."
            raise RecordError(message) from None

    def _halt(self, cause: RevtoolsError) -> None:
        self._stop = self._stop or cause
        for task in self._running.values():
            if task is not asyncio.current_task():
                task.cancel()

    async def _close(self) -> None:
        self._halt(RevtoolsError("the run has ended."))
        await asyncio.gather(*(asyncio.all_tasks() - {asyncio.current_task()}), return_exceptions=True)
        if self._client:
            await self._client.close()

    def _report(self) -> str:
        usage = self.usage
        report = f"{counted(usage['calls'], 'call')} to {self.model}, {usage['cached']:,} cached"
        if tokens := usage["prompt_tokens"] + usage["completion_tokens"]:
            report += f"; {'about ' * self.dry_run}{tokens:,} tokens"
            report += f" ({usage['prompt_tokens']:,} in, {usage['completion_tokens']:,} out)"
        return f"nothing was sent. A run would take {report}" if self.dry_run else report
