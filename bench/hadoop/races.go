package main

// An input is written by unskew gen.
type input struct {
	kind    string
	records int64
}

// A side is a shell script that counts the first words of $IN. It writes
// parts to the directory $OUT, or else rows to standard output.
type side struct {
	label, script string
	onYARN        bool
}

// A race is won when we are at least target times as fast. With no target it is only reported.
type race struct {
	name       string
	input      input
	ours, peer side
	target     float64
}

func java(label, peer string) side {
	return side{label, `hadoop jar peers.jar FirstWords -D slots=$SLOTS ` + peer + ` "$IN" "$OUT"`, true}
}

var (
	classic      = input{"classic", 10_000_000}
	largeClassic = input{"classic", 100_000_000}
	zipf         = input{"zipf", 10_000_000}

	engine = side{"`--engine hadoop`", `unskew run --engine hadoop "$IN" -o "$OUT"`, true}
	direct = side{"`--engine direct`", `unskew run "$IN"`, false}

	textbook = java("the textbook's two Java jobs", "textbook")
	stock    = java("stock Java with a combiner", "stock")
	tuned    = java("tuned Java", "tuned")
)

var races = []race{
	{"classic-10m/textbook", classic, engine, textbook, 4},
	{"classic-10m/stock", classic, engine, stock, 0},
	{"classic-10m/tuned", classic, engine, tuned, 0},
	{"classic-100m/stock", largeClassic, engine, stock, 2.5},
	{"classic-100m/tuned", largeClassic, engine, tuned, 2},
	{"classic-100m/direct-stock", largeClassic, direct, stock, 20},
	{"classic-100m/direct-tuned", largeClassic, direct, tuned, 0},
	{"zipf-10m/stock", zipf, engine, stock, 0},
	{"zipf-10m/tuned", zipf, engine, tuned, 1},
}
