# Counts each user's sessions in constant memory, and so needs the clicks in the order of their times.
BEGIN { FS = "\t" }
NR == 1 || $1 != user { if (NR > 1) print user "\t" n; user = $1; n = 0 }
{ if (!n || $2 - last > 1800) n++; if ($2 + 0 < last && n > 1) exit 1; last = $2 + 0 }
END { if (NR) print user "\t" n }
