"""What a scanner makes of printed words."""

_LOOKALIKES = (("rn", "m"), ("cl", "d"), ("vv", "w"), ("li", "h"), ("il", "h"), ("ii", "u"))
_LOOKALIKE_LETTERS = str.maketrans("1i05cbnfv", "llosehuty")


def shape(word: str) -> str:
    """Equal for a word in lower case and its usual misreadings: "huddleson" and "iluddleson"."""
    for pair, single in _LOOKALIKES:
        word = word.replace(pair, single)
    return word.translate(_LOOKALIKE_LETTERS)
