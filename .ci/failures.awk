# Prints a log of `go test -v` without what the passing tests said. Give it the log twice.
FNR == 1 { package = 0; test = "" }
/^(ok|FAIL)[ \t]+[^ \t]/ { package++; test = "" }
NR == FNR { if ($1 == "---" && $2 == "PASS:") passed[package, $3] = 1; next }
$1 == "===" { test = $3; next }
$1 == "---" || /^(panic:|fatal error:|WARNING: DATA RACE|# )/ { test = "" }
$1 == "---" && $2 == "PASS:" || /^(PASS$|\?)/ { next }
!((package, test) in passed)
