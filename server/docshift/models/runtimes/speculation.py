"""Guess the next tokens from the prompt, for one pass to verify together."""


def speculate(tokens: list[int], count: int) -> list[int]:
    """Find where the last 4, 3 or 2 tokens last occurred, and give as many of those that followed.

    On a CPU each guess costs time, and those after a match of one token cost more than they save.
    """
    text = "".join(map(chr, tokens))
    for size in (4, 3, 2):
        if count and (at := text.rfind(text[-size:], 0, -1)) >= 0:
            return tokens[at + size : at + size + min(count, size)]
    return []
