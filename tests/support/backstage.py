"""A process with a running site's settings, which calls whatever functions a test sends it."""

import pickle
import sys
import traceback

import django


def main():
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    django.setup()
    while requests.peek(1):
        call = pickle.load(requests)
        try:
            function, args, kwargs = pickle.loads(call)
            answer = pickle.dumps((True, function(*args, **kwargs)))
        except Exception:
            answer = pickle.dumps((False, traceback.format_exc()))
        answers.write(answer)
        answers.flush()


if __name__ == "__main__":
    main()
