# Prints, for each key, the fold of its values that the variable "by" names.
function end() {
	if (n) print key "\t" (by == "count" ? n : by == "max" ? most : by == "range" ? most - least : by == "first" ? first : sum)
}
BEGIN { FS = "\t"; CONVFMT = "%.12g" }
!n || $1 "" != key { end(); key = $1 ""; n = sum = 0; most = least = $2 + 0; first = $NF }
{ n++; sum += $2; if ($2 + 0 > most) most = $2 + 0; if ($2 + 0 < least) least = $2 + 0 }
END { end() }
