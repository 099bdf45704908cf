# Prints some textbook and seeded data as JSON, with what car, emmeans and anova make of each model in the request.
suppressMessages({library(jsonlite); library(car); library(emmeans); library(MASS); library(sandwich)})
options(contrasts = c("contr.sum", "contr.sum"))
emm_options(msg.interaction = FALSE, msg.nesting = FALSE)
set.seed(12)
n <- 90
seeded <- data.frame(
  a = factor(sample(c("p", "q", "r"), n, TRUE, c(5, 3, 2))), b = factor(sample(c("u", "v"), n, TRUE, c(2, 1))),
  c = factor(sample(c("k", "l"), n, TRUE)), x = runif(n, 1, 9), z = sample(1:4, n, TRUE), w = runif(n, 0.3, 3)
)
seeded$y <- with(seeded, 20 + x * (a == "q") + z^2 / 4 + 2 * (b == "v") + rnorm(n) * sqrt(x))
holed <- subset(seeded, a != "r" | b != "v")
around <- function(x) mean(x) + c(-1, 0, 1) * sd(x)

tests <- function(table, columns) {
  table <- as.data.frame(table)[!rownames(table) %in% c("(Intercept)", "Residuals"), ]
  unname(as.matrix(table[intersect(columns, names(table))]))
}
figures <- function(grid) {
  s <- as.data.frame(summary(grid, infer = TRUE, level = 0.9))
  unname(cbind(s[[which(names(s) == "SE") - 1]], s$SE, s$lower.CL, s$upper.CL, s$p.value))
}
answer <- function(case) {
  data <- get(case$data)
  data$weight_ <- if (is.null(case$weights)) 1 else data[[case$weights]]
  fit <- do.call(lm, list(as.formula(case$formula), data, weights = data$weight_))
  plain <- c("Df", "Sum Sq", "F value", "Pr(>F)")
  wald <- c("Df", "F", "Pr(>F)")
  result <- list(data = data, residual = c(df.residual(fit), deviance(fit)))
  if (is.null(case$predictor)) {
    result$type1 <- tests(anova(fit), plain)
    result$type2 <- tests(suppressMessages(Anova(fit, type = 2)), plain)
    if (!anyNA(coef(fit))) {
      result$type3 <- tests(Anova(fit, type = 3), plain)
      result$robust2 <- tests(suppressMessages(Anova(fit, type = 2, vcov. = vcovHC(fit, "HC1"))), wald)
      result$robust3 <- tests(suppressMessages(Anova(fit, type = 3, vcov. = vcovHC(fit, "HC1"))), wald)
    }
    rows <- data[rownames(model.frame(fit)), ]
    cell <- factor(do.call(paste, rows[all.vars(formula(fit))[-1]]))
    full <- lm(update(formula(fit), . ~ cell), cbind(rows, cell), weights = weight_)
    lack <- anova(fit, full)
    if (df.residual(full) > 0 && lack$Df[2] > 0) result$lack <- unlist(lack[2, ], use.names = FALSE)
  } else {
    at <- if (is.null(case$at)) list() else eval(parse(text = case$at), data)
    by <- if (length(case$by)) rev(unlist(case$by))
    covariance <- if (is.null(case$se_type)) vcov(fit, complete = FALSE) else vcovHC(fit, case$se_type)
    if (grepl(paste0("factor(", case$predictor), case$formula, fixed = TRUE) || is.factor(data[[case$predictor]])) {
      means <- emmeans(fit, case$predictor, by = by, at = at, vcov. = covariance, nesting = NULL)
      result$means <- figures(means)
      result$differences <- figures(pairs(means))
      result$unlogged <- figures(update(means, type = "response"))
    } else {
      slopes <- emtrends(fit, if (is.null(by)) "1" else by, var = case$predictor, at = at, vcov. = covariance,
                         delta.var = 1e-7)
      result$slopes <- figures(slopes)
    }
  }
  result
}
cat(toJSON(lapply(fromJSON(file("stdin"), simplifyVector = FALSE), answer), digits = NA, na = "null"))
