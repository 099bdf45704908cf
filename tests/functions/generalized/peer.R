suppressMessages({library(jsonlite); library(MASS); library(sandwich); library(car); library(emmeans)})
cases <- fromJSON(file("stdin"), simplifyDataFrame = FALSE)

words <- function(column) paste0("g", as.integer(column))
birthwt <- transform(birthwt, race = words(race), ward = seq_along(low) %% 35, times = 1 + ftv)
Insurance <- transform(Insurance, District = words(District), Group = words(Group), Age = words(Age))
quine$Age <- words(quine$Age)
esoph <- transform(esoph, agegp = words(agegp), tobgp = words(tobgp), total = ncases + ncontrols)

one <- function(case) {
  data <- get(case$data)
  fit <- eval(parse(text = sprintf("glm(%s, data = data, control = list(epsilon = 1e-14, maxit = 99))", case$r)))
  fit <- update(fit, start = coef(fit))  # So that its weights are those of the solution.
  is_quasi <- startsWith(family(fit)$family, "quasi")
  test <- if (is_quasi) "F" else "LR"
  scale <- summary(fit)$dispersion
  terms <- Anova(fit, type = 2, test.statistic = test)
  link <- predict(fit, data[1:5, ], se.fit = TRUE)
  response <- predict(fit, data[1:5, ], type = "response", se.fit = TRUE)
  critical <- qt(0.975, if (is_quasi) df.residual(fit) else Inf)
  # R takes a weight for a precision in BIC and the sandwich, so those come from the cases listed one by one.
  listed <- fit
  if (!is.null(fit$call$weights)) listed <- update(fit, data = data[rep(seq_len(nrow(data)), data$times), ], weights = NULL)
  list(
    data = as.list(data), coefficients = unname(coef(summary(fit))), covariance = unname(vcov(fit)),
    deviances = c(deviance(fit), fit$null.deviance), dispersion = scale,
    criteria = if (!is_quasi) c(logLik(fit), AIC(fit), BIC(listed)),
    type_2 = I(na.omit(terms[[ncol(terms)]])), type_1 = I(anova(fit)$Deviance[-1]),
    predictions = unname(cbind(response$fit, response$se.fit, family(fit)$linkinv(link$fit + outer(link$se.fit, c(-1, 1) * critical)))),
    residuals = unname(cbind(
      fitted(fit), resid(fit, "response"), resid(fit, "pearson"), resid(fit), rstandard(fit), hatvalues(fit),
      cooks.distance(fit)
    )),
    HC0 = unname(sqrt(diag(vcovHC(listed, "HC0")))), HC3 = unname(sqrt(diag(vcovHC(listed, "HC3")))),
    clustered = if (!is.null(data$ward)) unname(sqrt(diag(vcovCL(fit, data$ward, type = "HC1")))),
    means = if (!is.null(case$effect)) {
      found <- suppressMessages(summary(emmeans(fit, case$effect, offset = 0, cov.keep = character(0)), type = "response"))
      unname(as.matrix(found[, c(2, 5, 6)]))
    }
  )
}
cat(toJSON(lapply(cases, one), digits = NA, null = "null"))
