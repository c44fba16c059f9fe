# Adds up lines of "key,value".
BEGIN { FS = "," }
{ sum[$1] += $2 }
END { for (key in sum) print key "," sum[key] }
