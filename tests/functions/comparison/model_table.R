# For each case, its data, and each model's figures from lm, anova and lmtest::waldtest.
suppressMessages({library(jsonlite); library(lmtest); library(sandwich); library(carData)})
cases <- fromJSON(file("stdin"), simplifyDataFrame = FALSE)
run <- function(case) {
  data <- get(case$data)
  groups <- if (is.null(case$by)) list(data) else split(data, data[[case$by]])
  columns <- list()
  for (rows in groups) {
    formulas <- lapply(case$r, as.formula)
    responses <- sapply(formulas, function(f) deparse(f[[2]]))
    for (k in seq_along(formulas)) {
      used <- rows[complete.cases(rows[unique(unlist(lapply(formulas[responses == responses[k]], all.vars)))]), ]
      used$w <- if (is.null(case$weights)) 1 else used[[case$weights]]
      fit <- lm(formulas[[k]], used, weights = w)
      covariance <- switch(c(case$se_type, "classical")[1],
        classical = vcov(fit),
        NW2 = NeweyWest(fit, lag = 2, prewhite = FALSE),
        vcovHC(fit, type = case$se_type))
      if (!is.null(case$cluster)) covariance <- vcovCL(fit, cluster = used[[case$cluster]], type = "HC1")
      s <- summary(fit)
      n <- nobs(fit)
      figures <- list(
        "Observations" = n, "R Square" = s$r.squared, "Adjusted R Square" = s$adj.r.squared,
        "BIC" = extractAIC(fit, k = log(n))[2], "Residual df" = fit$df.residual)
      if (k %in% case$nested) {
        test <- if (is.null(c(case$se_type, case$cluster))) anova(before, fit) else waldtest(before, fit, vcov = covariance)
        if (!is.null(case$cluster)) {
          test[["Pr(>F)"]] <- pf(test$F, test$Df, length(unique(used[[case$cluster]])) - 1, lower.tail = FALSE)
        }
        figures <- c(figures, list(
          "R Square Change" = s$r.squared - summary(before)$r.squared, "F Change" = test$F[2],
          "df Change" = test$Df[2], "P-value of Change" = test[["Pr(>F)"]][2]))
      }
      columns[[length(columns) + 1]] <- list(
        coef = as.list(coef(fit)), stderr = as.list(sqrt(diag(covariance))), figures = figures)
      before <- fit
    }
  }
  list(data = as.list(data), columns = columns)
}
cat(toJSON(lapply(cases, run), digits = I(17), auto_unbox = TRUE, na = "null"))
