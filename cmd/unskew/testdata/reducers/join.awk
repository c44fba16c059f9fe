# Joins clicks to their user's row. The variable "type" is inner, left or full.
function end(i) {
	if (found || type != "inner") for (i = 0; i < n; i++) print key, times[i], name
	if (found && !n && type == "full") print key, "", name
}
BEGIN { FS = OFS = "\t" }
NR == 1 || $1 != key { end(); key = $1; n = found = 0; name = "" }
$2 == 0 { found = 1; name = $3 }
$2 == 1 { times[n++] = $3 }
END { end() }
