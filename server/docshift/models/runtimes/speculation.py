"""Guess the next tokens from the prompt, for one pass to verify together."""


def speculate(tokens: list[int], count: int) -> list[int]:
    """Give the tokens that followed the most recent earlier occurrence of the last 4, 2 or 1."""
    text = "".join(map(chr, tokens))
    for size in (4, 2, 1):
        if count and (at := text.rfind(text[-size:], 0, -1)) >= 0:
            return tokens[at + size : at + size + min(count, 2 * size)]
    return []
