import asyncio
from concurrent.futures import ThreadPoolExecutor


def run(coroutine):
    with ThreadPoolExecutor() as thread:  # Playwright may have left a loop running in this one.
        return thread.submit(asyncio.run, coroutine).result()
