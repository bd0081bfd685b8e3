"""What each column of the fit table is called, and what it means."""

from latentia.report.table import Column, columns

_TOO_OFTEN = "This test rejects too often, so it can point to too many classes."
_GROUPS = {
    "": columns(
        n_classes=("Classes", "The number of latent classes in the model."),
        n_parameters=("Parameters", "How many values the model estimates. Each class adds more."),
        loglik=(
            "Log-likelihood",
            "How probable the data are under the model. It rises with every class, so cannot "
            "choose.",
        ),
    ),
    "Information criteria": columns(
        aic=("AIC", "Akaike’s criterion. Lower is better. It tends to choose too many classes."),
        aicc=("AICc", "AIC corrected for small samples. Lower is better."),
        bic=("BIC", "The Bayesian criterion, and the usual first guide. Lower is better."),
        ssbic=("ssBIC", "BIC adjusted for sample size, with a lighter penalty. Lower is better."),
        caic=("CAIC", "Consistent AIC, a little stricter than BIC. Lower is better."),
        awe=("AWE", "Approximate weight of evidence, the strictest criterion. Lower is better."),
    ),
    "Tests": columns(
        vlmr_p=(
            "VLMR p",
            "The Vuong-Lo-Mendell-Rubin test. At or below 0.05, the model fits better than one "
            f"with a class fewer. {_TOO_OFTEN}",
        ),
        almr_p=(
            "aLMR p",
            "The adjusted Lo-Mendell-Rubin test. At or below 0.05, the model fits better than "
            f"one with a class fewer. {_TOO_OFTEN}",
        ),
        blrt_p=(
            "BLRT p",
            "The bootstrap likelihood ratio test. At or below 0.05, the last class gains more "
            "than it does by chance, in data simulated from the model with a class fewer. "
            "Below p is how many of these draws gained as much.",
        ),
    ),
    "Overall fit": columns(
        g2=(
            "G²",
            "How far the counts of all answer patterns are from those that the model expects. "
            "A model that fits has a G² near its df.",
        ),
        df=("df", "Degrees of freedom: possible patterns, less one, less the parameters."),
    ),
    "From BIC": columns(
        log_bayes_factor=(
            "Bayes factor",
            "How many times better the data support this model than one with a class more. "
            "It chooses the first model above 3. Above 10 is strong evidence.",
        ),
        correct_model_probability=(
            "Model prob.",
            "The correct-model probability: the chance that this is the right model, if one of "
            "the usable models in the table is.",
        ),
    ),
    "Solution": columns(
        entropy=(
            "Entropy",
            "How clearly people fall into classes, from 0 to 1. Not a way to choose their number.",
        ),
        smallest_class=(
            "Smallest class",
            "The share of people in the smallest class. Under about 5%, it may not replicate.",
        ),
        n_at_best=(
            "Starts at best",
            "How many random starts reached the best log-likelihood. With few, a better one may "
            "exist.",
        ),
    ),
}
COLUMNS: dict[str, Column] = {
    column.key: column.model_copy(update={"group": group, "extra": group == "From BIC"})
    for group, members in _GROUPS.items()
    for column in members
}
PANEL_ONLY = ("g2", "df")
DECIMALS = {"n_classes": 0, "n_parameters": 0, "loglik": 2, "entropy": 3}
