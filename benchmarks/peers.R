# Times one R package: Rscript peers.R PACKAGE DATA.csv STARTS TOLERANCE MODEL K...
# Prints the CPU seconds, then the best log-likelihood for each K.
# The MODEL BLRT times the bootstrap test, and takes the smaller K and the number of draws.
# The MODELs HMM and ONE_STEP take the numbers of classes and of items.
# Columns whose names start with x are covariates.
arguments <- commandArgs(trailingOnly = TRUE)
package <- arguments[1]
data <- read.csv(arguments[2])
starts <- as.integer(arguments[3])
tolerance <- as.numeric(arguments[4])
model <- arguments[5]
suppressPackageStartupMessages(library(package, character.only = TRUE))
set.seed(1)

is_covariate <- startsWith(names(data), "x")
items <- names(data)[!is_covariate]
terms <- paste(c(1, names(data)[is_covariate]), collapse = "+")

fit_classes <- function(k) {
  formula <- as.formula(paste0("cbind(", paste(items, collapse = ","), ") ~ ", terms))
  settings <- list(formula, data, nclass = k, nrep = starts, tol = tolerance, maxiter = 20000,
                   verbose = FALSE, calc.se = FALSE)
  if (package == "poLCAParallel") settings <- c(settings, n.thread = 1, calc.chisq = FALSE)
  do.call(getExportedValue(package, "poLCA"), settings)
}

fit_profiles <- function(k) {
  x <- as.matrix(data)
  # mclust's tolerance is relative to the log-likelihood.
  control <- emControl(tol = tolerance / abs(mvn("XXX", x)$loglik), itmax = 20000)
  max(na.rm = TRUE, replicate(starts, {
    centres <- x[sample(nrow(x), k), ]
    nearest <- max.col(sweep(2 * x %*% t(centres), 2, rowSums(centres^2)))
    me(x, model, unmap(nearest), control = control, warn = FALSE)$loglik
  }))
}

fit_chain <- function(k, n_items) {
  channels <- lapply(seq_len(n_items), function(j) seqdef(data[, seq(j, ncol(data), n_items)]))
  function(start) {
    chain <- build_hmm(if (n_items == 1) channels[[1]] else channels, n_states = k)
    # seqHMM's tolerance is relative to the log-likelihood.
    control <- list(maxeval = 20000, reltol = tolerance / abs(logLik(chain)))
    fit_model(chain, control_em = control, log_space = FALSE)$logLik
  }
}

fit_regressed_chain <- function(k) {
  n <- nrow(data)
  long <- data.frame(id = rep(seq_len(n), each = length(items)), time = rep(seq_along(items), n),
                     y = c(t(data[items])) - 1)
  long <- cbind(long, data[long$id, is_covariate, drop = FALSE])
  latent <- as.formula(paste("~", terms, "|", terms))
  # LMest's tolerance is relative to the log-likelihood, which is about minus the number of answers.
  function(start) {
    lmest(y ~ NULL, latent, long, c("id", "time"), k, start = 1, modBasic = 1,
          tol = tolerance / nrow(long), maxit = 20000)$lk
  }
}

sizes <- as.integer(arguments[-(1:5)])
if (model == "BLRT") {
  models <- lapply(sizes[1] + 0:1, fit_classes)
  logliks <- sapply(models, function(fitted) fitted$llik)
  time <- system.time(blrt(models[[1]], models[[2]], sizes[2], n_thread = 1, n_rep = starts,
                           max_iter = 20000, tol = tolerance))
} else if (model == "ONE_STEP" && package != "LMest") {
  time <- system.time(logliks <- fit_classes(sizes[1])$llik)
} else if (model %in% c("HMM", "ONE_STEP")) {
  fit <- if (model == "HMM") suppressMessages(fit_chain(sizes[1], sizes[2])) else fit_regressed_chain(sizes[1])
  time <- system.time(logliks <- max(sapply(seq_len(starts), fit)))
} else {
  fit <- if (package == "mclust") fit_profiles else function(k) fit_classes(k)$llik
  time <- system.time(logliks <- sapply(sizes, fit))
}
cat("\n", time[["user.self"]] + time[["sys.self"]], sprintf("%.4f", logliks), "\n")
