# Prints AirPassengers, and what lm and predict make of it.
library(jsonlite)
y <- as.numeric(AirPassengers)
all <- data.frame(y = c(y, rep(NA, 12)), t = 1:156, month = factor(rep(1:12, 13)))
all$before <- c(NA, head(all$y, -1))
ahead <- function(formula, last, count, ...) {
  unname(predict(lm(formula, all[1:last, ]), all[last + 1:count, ], interval = "prediction", ...))
}
weighted <- lm(y ~ t + month, all[1:144, ], weights = 1 / t)
cat(toJSON(digits = NA, list(
  y = y,
  log = exp(ahead(log(y) ~ t + month, 144, 12)),
  sqrt = ahead(sqrt(y) ~ t + month, 144, 12, level = 0.8)^2,
  held_out = exp(ahead(log(y) ~ t + month, 132, 12)),
  lagged = exp(ahead(log(y) ~ t + month + log(before), 144, 1)),
  weighted = unname(predict(weighted, all[145:156, ], interval = "prediction", weights = 1 / (145:156)))
)))
