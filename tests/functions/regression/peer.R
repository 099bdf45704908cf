# Reads y, x and weights as JSON on standard input, and prints what R makes of them.
suppressMessages({library(jsonlite); library(lmtest); library(sandwich); library(leaps)})
given <- fromJSON(file("stdin"))
y <- given$y; x <- given$x; w <- given$w
fit <- lm(y ~ 0 + x, weights = w)
whitened <- lm(I(y * sqrt(w)) ~ 0 + I(x * sqrt(w)))
durbin_watson <- dwtest(whitened, alternative = "two.sided", iterations = 500)
predictors <- if (given$const) x[, -1] else x
subsets <- regsubsets(predictors, y, weights = w, intercept = given$const, nbest = 1, nvmax = ncol(predictors))
lags <- floor(4 * (length(y) / 100)^(2 / 9))
cat(toJSON(digits = NA, auto_unbox = TRUE, list(
  durbin_watson = unname(c(durbin_watson$statistic, durbin_watson$p.value)),
  shapiro_wilk = unname(unlist(shapiro.test(residuals(whitened))[1:2])),
  newey_west = NeweyWest(fit, lag = lags, prewhite = FALSE),
  hc3 = vcovHC(fit, "HC3"),
  studentized = unname(rstudent(fit)),
  cooks_distance = unname(cooks.distance(fit)),
  best_sse_by_size = as.vector(subsets$ress[seq_len(ncol(predictors)) + given$const])
)))
