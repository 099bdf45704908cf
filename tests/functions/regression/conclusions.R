# Reads two small tables as JSON on standard input, and prints textbook data sets and what R makes of them.
suppressMessages({library(jsonlite); library(car)})
given <- lapply(fromJSON(file("stdin")), as.data.frame)
assay <- data.frame(Conc = DNase$conc, y = DNase$density)
ranked <- function(response, models, data) {
  fits <- lapply(models, function(model) lm(paste(response, "~", model), data))
  list(model = models, bic = sapply(fits, BIC), parameters = sapply(fits, function(fit) fit$rank))
}
lack_of_fit <- anova(lm(y ~ Conc, assay), lm(y ~ factor(Conc), assay))
weighted <- lm(dist ~ speed, cars, weights = 1 / speed^2)
cooks <- function(model, data) unname(cooks.distance(lm(model, data)))
cat(toJSON(digits = NA, auto_unbox = TRUE, dataframe = "columns", list(
  data = c(given, list(
    warpbreaks = warpbreaks, assay = assay, cars = cars, anscombe = anscombe, duncan = Duncan
  )),
  searches = list(
    line = ranked("y", c("1", "x"), given$line),
    stones = ranked("Price", c("1", "Color", "Quality", "Color + Quality"), given$stones),
    warpbreaks = ranked(
      "breaks", c("1", "wool", "tension", "wool + tension", "wool + tension + wool:tension"), warpbreaks
    )
  ),
  lack_of_fit = c(lack_of_fit$F[2], lack_of_fit$`Pr(>F)`[2]),
  weighted_limits = unname(
    predict(weighted, data.frame(speed = c(10, 1000)), interval = "prediction", weights = ~ 1 / speed^2)
  ),
  leverage_one = unname(which(hatvalues(lm(y4 ~ x4, anscombe)) == 1)),
  cooks = list(
    anscombe = cooks(y3 ~ x3, anscombe),
    duncan = cooks(prestige ~ income + education, Duncan),
    cars = cooks(dist ~ speed, cars)
  ),
  gvif = unname(vif(lm(prestige ~ income + education + type, Duncan))[, 3]^2)
)))
