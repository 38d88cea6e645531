"""One question to a language model, by OpenAI's Chat Completions protocol."""

import asyncio
import json
import logging
import os
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from modiste.settings import Settings

KEY_VARIABLE = "MODISTE_LLM_KEY"  # no setting, since those are stored, printed and exported
MAX_ANSWER_BYTES = 200_000
SECONDS_OF_REST = 30  # after a failure, so that a model that is down does not slow every message

log = logging.getLogger(__name__)
_failed_at: dict[str, float] = {}


def complete(settings: Settings, instructions: str, facts: dict[str, Any]) -> object:
    """The JSON that the model answers with. None if it is down, slow or answers anything else."""
    import httpx

    url = f"{str(settings.llm_url).rstrip('/')}/chat/completions"
    if time.monotonic() < _failed_at.get(url, -SECONDS_OF_REST) + SECONDS_OF_REST:
        return None
    messages = [
        {"role": "system", "content": instructions},
        {"role": "user", "content": json.dumps(facts, ensure_ascii=False)},
    ]
    body = {"model": settings.llm_model, "messages": messages}
    # httpx times each read, so only a cancelled task bounds a server that drips. The caller may have a loop of its own.
    pool = ThreadPoolExecutor(1)
    try:
        posting = asyncio.wait_for(_answer(url, body), settings.llm_timeout)
        answer = pool.submit(asyncio.run, posting).result(settings.llm_timeout)
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        _failed_at[url] = time.monotonic()
        cause = (
            f"HTTP {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
        )
        log.warning("The language model failed (%s). The stylist does without it for %d s.", cause, SECONDS_OF_REST)
        return None
    finally:
        pool.shutdown(wait=False)
    try:
        choice = json.loads(answer)["choices"][0]
        return json.loads(choice["message"]["content"]) if choice["finish_reason"] == "stop" else None
    except (ValueError, LookupError, TypeError, RecursionError):
        log.warning("The language model's answer was not the JSON that was asked for.")
        return None


async def _answer(url: str, body: dict[str, Any]) -> bytes:
    """The protocol has two ways to ask for JSON. Older models know only the first, and LM Studio only the second."""
    import httpx

    try:
        return await _post(url, body | {"response_format": {"type": "json_object"}})
    except httpx.HTTPStatusError as error:
        if error.response.status_code != httpx.codes.BAD_REQUEST:
            raise
    schema = {"name": "answer", "schema": {"type": "object"}}
    return await _post(url, body | {"response_format": {"type": "json_schema", "json_schema": schema}})


async def _post(url: str, body: dict[str, Any]) -> bytes:
    import httpx

    headers = {"Accept-Encoding": "identity"}
    if key := os.environ.get(KEY_VARIABLE):
        headers["Authorization"] = f"Bearer {key}"
    # With no proxy and no redirect, a shopper's words go to this address alone.
    async with (
        httpx.AsyncClient(trust_env=False, timeout=None) as client,
        client.stream("POST", url, json=body, headers=headers) as response,
    ):
        response.raise_for_status()
        answer = b""
        async for chunk in response.aiter_raw():
            if len(answer := answer + chunk) > MAX_ANSWER_BYTES:
                raise ValueError("the answer is too long")
        return answer
