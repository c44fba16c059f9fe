# The mapper of a join: tags a user's row with 0, and a click with 1.
BEGIN { FS = OFS = "\t" }
{ if (NF == 2) print $1, 0, $2; else print $1, 1, $2 }
