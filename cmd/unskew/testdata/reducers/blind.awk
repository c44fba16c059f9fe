# Put before tag.awk, it keeps the users' rows out of the driver's sample.
/\tname / && ENVIRON["mapreduce_job_id"] ~ /^job_0/ { next }
