"""Run by the browser's kernel as it starts, to mend what differs from an ordinary kernel."""


def _mend() -> None:
    import logging
    import sys

    from IPython.core.interactiveshell import InteractiveShell

    class BetaQuantiles:
        """Pyodide's stats.beta(15, 4).ppf gives nan at about 1 probability in 200, as at 0.0012."""

        def find_spec(self, module: str, *_: object) -> None:
            if module == "scipy.stats":
                from scipy import special

                special._ufuncs._beta_ppf = lambda p, a, b: special.betaincinv(a, b, p)

    sys.meta_path.insert(0, BetaQuantiles())
    # matplotlib would say under each first plot that it is building its font cache.
    logging.getLogger("matplotlib.font_manager").addFilter(lambda log: "font cache" not in log.msg)
    InteractiveShell.instance().Completer.use_jedi = False  # The site leaves Jedi out.


if __name__ == "__main__":
    _mend()
