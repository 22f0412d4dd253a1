"""The errors that callers catch by name."""


class UndefinedError(ValueError):
    """The quantity asked for does not exist, such as the mode of a flat distribution.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> try:
    ...     bg.Uniform(0, 1).mode()
    ... except bg.UndefinedError as error:
    ...     print(error)
    There is no single mode: the density is flat from 0 to 1.
    """
