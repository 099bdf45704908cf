# Each model's coefficients, its predictions for new rows, and the F of each term by type 2 and type 3.
given <- jsonlite::fromJSON(file("stdin"))
d <- as.data.frame(given$data)
fits <- lapply(given$models, function(text) {
  model <- lm(as.formula(text), d)
  summed <- local({
    old <- options(contrasts = c("contr.sum", "contr.poly"))
    on.exit(options(old))
    lm(as.formula(text), d)
  })
  list(
    coef = unname(coef(model)),
    predicted = unname(predict(model, as.data.frame(given$new))),
    type2 = head(car::Anova(model)$F, -1),
    type3 = head(car::Anova(summed, type = 3)$F, -1)[-1]
  )
})
cat(jsonlite::toJSON(fits, digits = NA))
