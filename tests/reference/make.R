# Writes values.json: what R gives for each model in models.csv. The tests read that file, so they
# need no R. Run it from the repository's root:
#
#   apt-get install r-base-core r-cran-car r-cran-mass r-cran-leaps r-cran-sandwich \
#                   r-cran-lmtest r-cran-jsonlite
#   Rscript tests/reference/make.R

icuSetCollate(locale = "en_US")
named <- function(x) as.list(x)
by_row <- function(x) sapply(rownames(x), function(r) as.numeric(x[r, ]), simplify = FALSE)
test <- function(x) unname(c(x$statistic, x$p.value))

basics <- function(m, d) {
  s <- summary(m)
  rows <- unique(c(1:3, which.max(hatvalues(m)), which.max(abs(resid(m))), nrow(d)))
  measures <- cbind(hatvalues(m), rstandard(m), rstudent(m), cooks.distance(m), dffits(m))
  at <- function(interval) unname(suppressWarnings(predict(m, d[rows, ], interval = interval, level = 0.9)))
  list(
    terms = I(labels(terms(m))), coef = named(coef(m)), tests = by_row(coef(s)),
    confint = by_row(confint(m, level = 0.9)), n = nobs(m), df = m$df.residual, sigma = s$sigma,
    r2 = s$r.squared, adj_r2 = s$adj.r.squared, F = unname(s$fstatistic[1]),
    aic = extractAIC(m)[2], bic = extractAIC(m, k = log(nobs(m)))[2],
    press = if (max(hatvalues(m)) < 1) sum(rstandard(m, type = "predictive")^2),
    anova = by_row(anova(m)), rows = as.integer(rownames(d)[rows]) - 1,
    influence = unname(measures[rows, ]), confidence = at("confidence"), prediction = at("prediction")
  )
}

checks <- function(m) list(
  type2 = by_row(car::Anova(m)),
  hc3 = if (max(hatvalues(m)) < 1) named(sqrt(diag(sandwich::vcovHC(m, "HC3")))),
  vif = by_row(as.matrix(suppressMessages(car::vif(m)))),
  score = with(car::ncvTest(m), c(ChiSquare, p)), studentized = test(lmtest::bptest(m)),
  reset = if (nrow(unique(model.matrix(m))) > m$rank + 1) test(lmtest::resettest(m)),
  serial = test(lmtest::bgtest(m, order = 2)),
  shapiro = test(shapiro.test(resid(m)))
)

box_cox <- function(m) {
  at <- function(l) MASS::boxcox(m, lambda = l, plotit = FALSE)$y
  peak <- optimize(at, c(-20, 20), maximum = TRUE, tol = 1e-10)
  gap <- function(l) at(l) - peak$objective + qchisq(0.95, 1) / 2
  ends <- sapply(c(-15, 15), function(d) uniroot(gap, sort(peak$maximum + c(0, d)), tol = 1e-10)$root)
  list(best = peak$maximum, interval = ends, profile = at(c(-1, -0.5, 0, 0.5, 1, 2)))
}

searches <- function(m, d) {
  empty <- update(m, . ~ 1)
  run <- function(direction, k) {
    start <- if (direction == "forward") empty else m
    s <- step(start, list(lower = ~1, upper = formula(m)), direction = direction, k = k, trace = 0)
    list(terms = I(labels(terms(s))), path = I(s$anova$AIC))
  }
  directions <- c("forward", "backward", "both")
  smaller <- update(m, paste(". ~ . -", tail(labels(terms(m)), 1)))
  list(
    aic = sapply(directions, run, k = 2, simplify = FALSE),
    bic = sapply(directions, run, k = log(nobs(m)), simplify = FALSE),
    f_test = as.numeric(anova(smaller, m)[2, 5:6]),
    lr_test = as.numeric(lmtest::lrtest(smaller, m)[2, 4:5])
  )
}

subsets <- function(m, d) {
  s <- summary(leaps::regsubsets(formula(m), d, nvmax = 20))
  list(sse = s$rss, cp = s$cp, adj_r2 = s$adjr2, terms = apply(s$which[, -1], 1, function(w) I(names(which(w)))))
}

models <- read.csv("tests/reference/models.csv")
lines <- character()
for (i in seq_len(nrow(models))) {
  all <- read.csv(file.path("datasets", paste0(models$data[i], ".csv")))
  m <- lm(as.formula(models$formula[i]), all)
  d <- all[names(resid(m)), ]
  found <- c(as.list(models[i, ]), basics(m, d))
  order <- attr(terms(m), "order")
  if (!anyNA(coef(m)) && attr(terms(m), "intercept") && length(order) > 1) {
    m <- eval(bquote(lm(.(formula(terms(m, simplify = TRUE))), d, y = TRUE, qr = TRUE)))
    found <- c(found, checks(m), list(boxcox = box_cox(m)))
    if (all(attr(terms(m), "factors") < 2)) found$search <- searches(m, d)
    if (length(order) > 3 && length(coef(m)) == sum(order == 1) + 1) found$subsets <- subsets(m, d)
  }
  lines[i] <- jsonlite::toJSON(found, auto_unbox = TRUE, digits = I(13), na = "null", null = "null")
}
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "tests/reference/values.json")
