# Prints textbook data sets, and the figures that a true account of them must have.
suppressMessages({library(jsonlite); library(car); library(emmeans); library(MASS); library(sandwich)})
f_test <- function(small, large, data) unlist(anova(lm(small, data), lm(large, data))[2, c("F", "Pr(>F)")], use.names = FALSE)
tukey <- function(model, data, by) as.data.frame(suppressMessages(pairs(emmeans(lm(model, data), by, data = data))))
slope <- function(model, data) unname(coef(lm(model, data))[2])
cells <- with(Cars93, tapply(Price, list(Type, Origin), mean))
assay <- data.frame(Conc = DNase$conc, y = DNase$density)
cat(toJSON(digits = NA, auto_unbox = TRUE, dataframe = "columns", list(
  data = list(
    Salaries = Salaries, iris = iris, birthwt = birthwt, mtcars = mtcars, Animals = Animals, quine = quine,
    Cars93 = Cars93[c("Price", "Type", "Origin")], Puromycin = Puromycin, cars = cars, assay = assay,
    longley = longley, PlantGrowth = PlantGrowth,
    nottem = data.frame(Temp = c(nottem), Month = month.abb[cycle(nottem)])
  ),
  interactions = list(
    Salaries = f_test(salary ~ rank + sex, salary ~ rank:sex, Salaries),
    iris = f_test(Petal.Width ~ Species + Sepal.Length, Petal.Width ~ Species + Species:Sepal.Length, iris)
  ),
  wt_error = sqrt(vcovHC(lm(mpg ~ factor(carb) + wt, mtcars), "HC1")["wt", "wt"]),
  carb = tukey(mpg ~ factor(carb), mtcars, "carb"),
  rank = tukey(salary ~ rank * yrs.service, Salaries, "rank"),
  intercept = unname(coef(summary(lm(mpg ~ wt + hp, mtcars)))[1, 3:4]),
  slopes = list(
    elasticity = slope(log(mpg) ~ log(hp), mtcars), inverse = slope(I(1 / rate) ~ I(1 / conc), Puromycin),
    days = slope(log(Days + 1) ~ Eth, quine)
  ),
  origin = mean(cells[, "non-USA"] - cells[, "USA"], na.rm = TRUE),
  bodies = exp(mean(log(Animals$body)) + c(-1, 0, 1) * sd(log(Animals$body))),
  months = c(tapply(nottem, cycle(nottem), mean), use.names = FALSE),
  lack_of_fit = f_test(y ~ Conc, y ~ factor(Conc), assay)
)))
