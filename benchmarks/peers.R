# Times one R package: Rscript peers.R PACKAGE DATA.csv STARTS TOLERANCE MODEL K...
# Prints the CPU seconds, then the best log-likelihood for each K.
# The MODEL BLRT times the bootstrap test, and takes the smaller K and the number of draws.
# The MODEL HMM takes the numbers of states and of items.
arguments <- commandArgs(trailingOnly = TRUE)
package <- arguments[1]
data <- read.csv(arguments[2])
starts <- as.integer(arguments[3])
tolerance <- as.numeric(arguments[4])
model <- arguments[5]
suppressPackageStartupMessages(library(package, character.only = TRUE))
set.seed(1)

fit_classes <- function(k) {
  formula <- as.formula(paste0("cbind(", paste(names(data), collapse = ","), ") ~ 1"))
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

sizes <- as.integer(arguments[-(1:5)])
if (model == "BLRT") {
  models <- lapply(sizes[1] + 0:1, fit_classes)
  logliks <- sapply(models, function(fitted) fitted$llik)
  time <- system.time(blrt(models[[1]], models[[2]], sizes[2], n_thread = 1, n_rep = starts,
                           max_iter = 20000, tol = tolerance))
} else if (model == "HMM") {
  fit <- suppressMessages(fit_chain(sizes[1], sizes[2]))
  time <- system.time(logliks <- max(sapply(seq_len(starts), fit)))
} else {
  fit <- if (package == "mclust") fit_profiles else function(k) fit_classes(k)$llik
  time <- system.time(logliks <- sapply(sizes, fit))
}
cat("\n", time[["user.self"]] + time[["sys.self"]], sprintf("%.4f", logliks), "\n")
