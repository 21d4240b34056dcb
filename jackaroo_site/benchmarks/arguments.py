from argparse import ArgumentTypeError


def positive(text: str) -> int:
    if (value := int(text)) < 1:
        raise ArgumentTypeError(f"must be 1 or more, not {value}")
    return value
