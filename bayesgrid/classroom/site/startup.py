"""Run by the browser's kernel as it starts, to mend two faults of Pyodide's libraries."""


def _mend_libraries() -> None:
    import logging

    from scipy import special

    # Its matplotlib would say under each first plot that it is building its font cache.
    logging.getLogger("matplotlib.font_manager").addFilter(lambda log: "font cache" not in log.msg)
    # Its stats.beta(15, 4).ppf gives nan at about 1 probability in 200, such as 0.0012.
    special._ufuncs._beta_ppf = lambda p, a, b: special.betaincinv(a, b, p)


if __name__ == "__main__":
    _mend_libraries()
