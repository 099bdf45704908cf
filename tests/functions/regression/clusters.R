# For each case in the request: sandwich's clustered covariance, car's tests of terms and of a hypothesis.
suppressMessages({library(jsonlite); library(car); library(sandwich)})
request <- fromJSON(file("stdin"), simplifyDataFrame = FALSE)
data(PetersenCL)
tables <- list(PetersenCL = transform(PetersenCL, w = 1 + firm %% 3 + year / 4, half = ifelse(year > 5, "late", "early")),
               Grunfeld = as.data.frame(request$Grunfeld))
answer <- function(case) {
  data <- tables[[case$data]]
  fit <- do.call(lm, list(as.formula(case$model), data, weights = if (!is.null(case$weights)) data[[case$weights]]))
  df <- df.residual(fit)
  covariance <- if (is.null(case$se_type)) vcov(fit) else vcovHC(fit, case$se_type)
  if (!is.null(case$cluster)) {
    covariance <- vcovCL(fit, cluster = data[[case$cluster]], type = "HC1")
    df <- length(unique(data[[case$cluster]])) - 1
  }
  test <- linearHypothesis(fit, strsplit(case$in_r, "; ")[[1]], vcov. = covariance, error.df = df)
  terms <- suppressMessages(Anova(fit, vcov. = covariance))
  terms <- terms[rownames(terms) != "Residuals", ]
  list(covariance = covariance, estimates = c(attr(test, "value")), errors = sqrt(diag(attr(test, "vcov"))),
       joint = c(test$F[2], test$Df[2], df, test$`Pr(>F)`[2]), terms = pf(terms$F, terms$Df, df, lower.tail = FALSE))
}
cat(toJSON(list(PetersenCL = tables$PetersenCL, answers = lapply(request$cases, answer)), digits = I(17)))
