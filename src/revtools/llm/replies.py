"""What a server's answer means: a good reply, or a fault to retry, to charge to one record, or to stop on."""

import re
from collections.abc import Sequence
from typing import Any

from revtools.errors import RecordError, RevtoolsError
from revtools.llm.server import Message
from revtools.text.normalise import encodable

_THINKING = re.compile(r"\A.*</(?:think|thinking|reasoning)>", re.DOTALL)
_STILL_THINKING = re.compile(r"<(?:think|thinking|reasoning)>")
_REFUSAL = re.compile(
    r"((I['’]m|I am) sorry|sorry|I apologi[sz]e|unfortunately)?[,.]? ?(but )?"
    r"(I can['’]t|I cannot|I won['’]t|(I['’]m|I am) (unable|not able) to) "
    r"(help(?! but)|assist|comply|fulfill?|provide|summari[sz]e|do that)\b.{0,200}",
    re.IGNORECASE | re.DOTALL,
)
_QUOTA = re.compile(r"insufficient_quota|billing_hard_limit|exceeded your current quota|insufficient (balance|credit)")
_BAD_KEY = re.compile(r"invalid_api_key|(incorrect|invalid) api key|api key not valid")
_NO_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model|not a valid model|pinned to|model.{0,120}(not found|not exist)"
)
_ABOUT_THE_ESSAY = re.compile(
    r"context[_ ](length|size|window)|too (long|large)|content[_ ](filter|policy|management)|flagged|moderation"
)
# Gemini words a limit that lifts within the minute as OpenAI does a spent account. Only the details tell them apart.
_PER_MINUTE = re.compile(r"per.?minute|retry.?delay|retry in \d|resource_exhausted")
_PER_DAY = re.compile(r"per.?day|limit: 0\b")
_RETRY_IN = re.compile(r"(?:retry.?delay\W+|retry in )(\d+(?:\.\d+)?)s")
_MINUTE = 60


class ServerFault(RecordError):
    """A request failed through no evident fault of its essay. Many in a row mean that the rest would fail too."""


class InvalidReply(RecordError):
    """A reply is not what was asked for. The message is a clause that both the model and the user will read."""


class Passing(Exception):
    """A fault that another try may not meet. `final` is what to raise when the tries run out."""

    def __init__(self, final: RevtoolsError, wait: float = 0) -> None:
        self.final, self.wait = final, wait


def text_of(answer: dict[str, Any]) -> str:
    """The reply in a chat completion, without the model's thinking."""
    try:
        choice = answer["choices"][0]
        content, ending = choice["message"].get("content") or "", choice.get("finish_reason")
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        text = encodable(_THINKING.sub("", content).strip())
    except (LookupError, TypeError, AttributeError):
        raise Passing(ServerFault("the server's answer is no chat completion. Check --base-url.")) from None
    if choice["message"].get("refusal") or ending == "content_filter" or _REFUSAL.fullmatch(text):
        raise RecordError("the model refused this essay. Try another model.")
    if ending in ("length", "model_length", "error", "abort") or _STILL_THINKING.match(text):
        raise RecordError("the model's reply was cut off. Try a more capable model, or raise the server's limit.")
    if not text:
        raise RecordError("the model's reply was empty. Run it again, or try another model.")
    return text


def require_whole_prompt(answer: dict[str, Any], messages: Sequence[Message]) -> None:
    """Ollama cuts a prompt to its context window, or to half of that, and only its count of tokens shows it."""
    usage = answer.get("usage")
    tokens = usage.get("prompt_tokens") if isinstance(usage, dict) else None
    if not isinstance(tokens, int):
        return
    characters = sum(len(word) + 1 for message in messages for word in message["content"].split())
    # Prose has four or five characters a token. A count that is also the size of a usual window needs less proof.
    if any(abs(tokens - 2**power) <= 4 for power in range(9, 21)):
        is_cut = characters > tokens * (4 if answer.get("system_fingerprint") == "fp_ollama" else 5)
    else:
        is_cut = tokens > 2000 and characters > tokens * 7
    if is_cut:
        raise RecordError(
            f"the server read only {tokens:,} tokens of a prompt of about {characters // 4:,}, and cut the rest. "
            "Give it a longer context: for Ollama, start it with OLLAMA_CONTEXT_LENGTH=32768."
        )


def fault_of(status: int, details: str, said: str, wait: float, key_fix: str) -> Exception:
    """`details` is the whole error, and `said` what a person should read of it."""
    details = details.lower()
    if status == 429 and "request too large" in details:  # No wait makes it fit OpenAI's tokens a minute.
        return RecordError(f"the request passes the account's limit ({said}). Raise that, or try another model.")
    if status == 429 and "exceeded your current quota" in details and _PER_DAY.search(details):
        return RevtoolsError(f"the day's quota is spent ({said}). Raise it, or run it again tomorrow to resume.")
    if status == 429 and _PER_MINUTE.search(details):
        wait = wait or (float(asked[1]) * 1.1 if (asked := _RETRY_IN.search(details)) else _MINUTE / 4)
    elif status == 402 or _QUOTA.search(details):
        return RevtoolsError(f"the account's quota is spent ({said}). Add credit, then run it again to resume.")
    if status == 401 or _BAD_KEY.search(details):
        return RevtoolsError(f"the server refused the API key ({said}). {key_fix}")
    if status == 429 or "rate_limit" in details:
        message = f"the server's rate limit did not lift ({said}). Lower --concurrency, or resume later."
        return Passing(RevtoolsError(message), wait)
    if _NO_MODEL.search(details):
        return RevtoolsError(f"the server has no such model ({said}). Check --llm.")
    if status == 413 or _ABOUT_THE_ESSAY.search(details):
        return RecordError(f"the server would not take this essay ({said}). Try another model.")
    if status == 403:
        return RevtoolsError(f"the server denied access ({said}). {key_fix}")
    if status in (404, 405) or 300 <= status < 400:
        return RevtoolsError(
            f"the server has no such model or address ({said}). Check --llm, and --base-url, which mostly ends in /v1."
        )
    if status >= 500 or status in (200, 408, 409):
        return Passing(ServerFault(f"the server kept failing ({said}). Run it again to resume."), wait)
    return ServerFault(f"the server rejected the request ({said}). Check --llm and the server's log.")
