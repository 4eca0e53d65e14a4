# The arcs of bnlearn's bootstrap of hill climbing, with a strength of 0.85 and the likelier direction.
# Prints its seconds, then one arc a line.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[2], colClasses = if (arguments[3] == "categorical") "factor" else "numeric", check.names = FALSE)
set.seed(0)
options(warn = -1)  # a resample often lacks a rare level
started <- Sys.time()
strengths <- bnlearn::boot.strength(table, R = as.integer(arguments[1]), algorithm = "hc", cpdag = TRUE)
cat(as.numeric(Sys.time() - started, units = "secs"), "\n")
kept <- strengths[strengths$strength >= 0.85 & strengths$direction > 0.5, c("from", "to")]
write.table(as.data.frame(kept), sep = ",", quote = FALSE, row.names = FALSE, col.names = FALSE)
