# A left join in constant memory, which needs the user's row before the clicks.
BEGIN { FS = OFS = "\t" }
NR == 1 || $1 != key { key = $1; name = "" }
$2 == 0 { name = $3 }
$2 == 1 { print key, $3, name }
