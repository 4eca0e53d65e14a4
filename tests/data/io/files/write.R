# Writes the files in this folder, with R and haven: Rscript write.R
library(haven)
n <- 24
answers <- c(never = 1, sometimes = 2, always = 3)
survey <- data.frame(
  weight = structure(c(NA, 60.5 + 2:n), label = "Weight in kg"),
  pain = ordered(rep(c("none", "mild", "severe"), length.out = n), c("none", "mild", "severe")),
  city = rep(c("Zürich", "Oslo"), length.out = n),
  day = as.Date("2020-01-01") + 1:n
)
codes <- rep(c(3, 1, 2, 9), length.out = n)
survey$often <- labelled_spss(codes, c(answers, refused = 9), na_values = 9, label = "How often?")
write_sav(survey, "survey.sav")
saveRDS(tibble::as_tibble(survey), "survey.rds")
first <- head(survey, 12)
model <- quote(weight ~ pain)
save(first, model, survey, file = "survey.RData")
survey$often <- labelled(ifelse(codes == 9, tagged_na("a"), codes), c(answers, refused = tagged_na("a")), "How often?")
write_dta(survey, "survey.dta")
survey$often <- structure(ifelse(codes == 9, NA, codes), label = "How often?")
write_xpt(survey, "survey.xpt")
write_sas(survey, "survey.sas7bdat")
saveRDS(matrix(1:6 / 2, 3, dimnames = list(c("a", "b", "c"), c("x", "y"))), "matrix.rds")
saveRDS(data.frame(a = 1:1e9, b = 1:1e9), "billion.rds")
