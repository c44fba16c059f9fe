//go:build !amd64 || purego

package parquet

var (
	allBelow      = eachBelow
	gather        = gatherEach
	narrowToCodes = narrowEach
	readInt64s    = readEachInt64
	scaleDoubles  = scaleEachDouble
)
