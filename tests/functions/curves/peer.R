# Fits by nls on R's own data sets, with predictions and readings worked out from its covariance.
given <- jsonlite::fromJSON(file("stdin"))
data <- eval(str2lang(given$data))
data$w <- eval(str2lang(given$weights), data)
formula <- as.formula(given$formula)
start <- as.list(given$start)
curve <- deriv(str2lang(sub(".*~", "", given$formula)), names(start), c("x", names(start)))
formula[[3]] <- as.call(c(quote(curve), lapply(c("x", names(start)), as.name)))
fit <- nls(formula, data, start, weights = w, control = list(tol = 1e-8, maxiter = 500, warnOnly = TRUE))
at <- function(x) do.call(curve, c(list(x), coef(fit)))
stderr <- function(x) sqrt(rowSums((attr(at(x), "gradient") %*% vcov(fit)) * attr(at(x), "gradient")))
t <- qt(0.95, df.residual(fit))
middle <- unname(quantile(data$x, given$share))
reading <- c(at(middle)) * 1.01
limit <- function(side) {
  gap <- function(x) c(at(x)) + side * t * sqrt(stderr(x)^2 + sigma(fit)^2 / 6) - reading
  uniroot(gap, range(data$x), tol = 1e-13)$root
}
means <- lm(y ~ factor(x), data, weights = w)
df <- df.residual(fit) - df.residual(means)
lack <- pf((deviance(fit) - deviance(means)) / df / sigma(means)^2, df, df.residual(means), lower.tail = FALSE)
cat(jsonlite::toJSON(list(
  data = data[c("x", "y", "w")], table = unname(summary(fit)$coefficients), t = t, sigma = sigma(fit),
  ss = deviance(fit), lack = lack, middle = middle, prediction = c(at(middle), stderr(middle)),
  reading = reading, inverse = sort(sapply(-1:1, limit))
), digits = NA, auto_unbox = TRUE))
