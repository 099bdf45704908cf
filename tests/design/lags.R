# Each case's coefficients, with lags made by merging on the unit and the period.
given <- jsonlite::fromJSON(file("stdin"))
d <- as.data.frame(given$data)
back <- function(values, k) {
  earlier <- data.frame(unit = d$unit, period = d$period + k, value = values)
  both <- merge(data.frame(row = seq_len(nrow(d)), unit = d$unit, period = d$period), earlier, all.x = TRUE)
  both$value[order(both$row)]
}
fits <- lapply(given$models, function(text) unname(coef(lm(as.formula(text), d))))
cat(jsonlite::toJSON(fits, digits = NA))
