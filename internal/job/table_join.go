package job

import "strings"

var (
	keyColumns = notation[KeyColumn]{parseKeyColumn, KeyColumn.String}
	joinTypes  = textAs[JoinType](strings.ToLower)
	strategies = textAs[Strategy](strings.ToLower)
)

var joinFlags = []Flag{
	{Name: "on", Group: JoinFlags,
		Usage:   "join on field `F` of both sides or, with F=G, the left's F and the right's G; repeat for more columns",
		binding: many(keyColumns, func(j *Job) *[]KeyColumn { return &j.Join.On })},
	{Name: "type", Group: JoinFlags, Default: "inner",
		Usage:   "the `TYPE`, as in SQL: inner, left, right, full, semi or anti",
		binding: one(joinTypes, func(j *Job) *JoinType { return &j.Join.Type })},
	{Name: "select", Group: JoinFlags, Default: "the left's, then the right's without its key",
		Usage:   "print field `F`, which may be left.F or right.F; repeat for more",
		binding: many(fields, func(j *Job) *[]Field { return &j.Join.Select })},
	{Name: "right-format", Group: JoinFlags, Default: "as --format",
		Usage:   "the `FORMAT` of the right side",
		binding: one(formats, func(j *Job) *Format { return &j.Join.RightFormat })},
	{Name: "right-delimiter", Group: JoinFlags, Default: "as --delimiter",
		Usage:   "the character `C` between its fields",
		binding: one(delimiters, func(j *Job) *byte { return &j.Join.RightDelimiter })},
	{Name: "right-header", Group: JoinFlags, Excludes: "right-no-header",
		Usage:   "the first row of each of its files holds names",
		binding: sets(HasHeader, func(j *Job) *Header { return &j.Join.RightHeader })},
	{Name: "right-no-header", Group: JoinFlags,
		Usage:   "the first row of each of its files is a record",
		binding: sets(NoHeader, func(j *Job) *Header { return &j.Join.RightHeader })},
	{Name: "strategy", Group: StrategyFlag, Default: "broadcast where a side fits",
		Usage:   "send one side to every mapper (`HOW` is broadcast), or both to the reducers (shuffle)",
		binding: one(strategies, func(j *Job) *Strategy { return &j.Join.Strategy })},
}
