"""The works that a draft may cite, and the list of those that it does."""

import re
import unicodedata

_WORKS = {
    "aic": (
        "Akaike, 1974",
        "Akaike, H. (1974). A new look at the statistical model identification. IEEE Transactions "
        "on Automatic Control, 19(6), 716–723.",
    ),
    "aicc": (
        "Hurvich & Tsai, 1989",
        "Hurvich, C. M., & Tsai, C.-L. (1989). Regression and time series model selection in small "
        "samples. Biometrika, 76(2), 297–307.",
    ),
    "bic": (
        "Schwarz, 1978",
        "Schwarz, G. (1978). Estimating the dimension of a model. The Annals of Statistics, 6(2), "
        "461–464.",
    ),
    "ssbic": (
        "Sclove, 1987",
        "Sclove, S. L. (1987). Application of model-selection criteria to some problems in "
        "multivariate analysis. Psychometrika, 52(3), 333–343.",
    ),
    "caic": (
        "Bozdogan, 1987",
        "Bozdogan, H. (1987). Model selection and Akaike’s information criterion (AIC): The "
        "general theory and its analytical extensions. Psychometrika, 52(3), 345–370.",
    ),
    "awe": (
        "Banfield & Raftery, 1993",
        "Banfield, J. D., & Raftery, A. E. (1993). Model-based Gaussian and non-Gaussian "
        "clustering. Biometrics, 49(3), 803–821.",
    ),
    "lmr": (
        "Lo et al., 2001",
        "Lo, Y., Mendell, N. R., & Rubin, D. B. (2001). Testing the number of components in a "
        "normal mixture. Biometrika, 88(3), 767–778.",
    ),
    "blrt": (
        "McLachlan, 1987",
        "McLachlan, G. J. (1987). On bootstrapping the likelihood ratio test statistic for the "
        "number of components in a normal mixture. Applied Statistics, 36(3), 318–324.",
    ),
    "em": (
        "Dempster et al., 1977",
        "Dempster, A. P., Laird, N. M., & Rubin, D. B. (1977). Maximum likelihood from incomplete "
        "data via the EM algorithm. Journal of the Royal Statistical Society: Series B, 39(1), "
        "1–38.",
    ),
    "markov": (
        "van de Pol & Langeheine, 1990",
        "van de Pol, F., & Langeheine, R. (1990). Mixed Markov latent class models. Sociological "
        "Methodology, 20, 213–247.",
    ),
}
_JOURNAL = re.compile(r"(?<=[.?] )[^.?]+, \d+(?=(\([\d–]+\))?, (Article )?\w*\d)")
_BOOK = re.compile(r"(?<=\. In )(?:.*\(Eds?\.\), )?([^.(]+)|(?<=\d{4}\)\. )([^.(]+)(?!.*\. In )")


class Bibliography:
    def __init__(self) -> None:
        self.cited: set[str] = set()

    def cite(self, key: str) -> str:
        short, full = _WORKS[key]
        self.cited.add(full)
        return short

    def in_order(self) -> list[str]:
        return sorted(self.cited, key=lambda full: unicodedata.normalize("NFKD", full.casefold()))


def around_italics(reference: str) -> tuple[str, str, str]:
    """What APA style sets in italics is in the middle: a journal and volume, or a book's title."""
    if found := _JOURNAL.search(reference):
        start, end = found.span()
    elif found := _BOOK.search(reference):
        start, end = found.span(found.lastindex or 0)
    else:
        start = end = len(reference)
    return reference[:start], reference[start:end], reference[end:]
