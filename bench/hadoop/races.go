package main

import "unskew/bench/race"

// inputs are written by unskew gen to $REMOTE, a new directory on HDFS.
var inputs = map[string]struct {
	flags  string
	scaled sizes
}{
	"classic-1m.txt":   {"--kind classic", sizes{"records": 1e6}},
	"classic-10m.txt":  {"--kind classic", sizes{"records": 10e6}},
	"classic-100m.txt": {"--kind classic", sizes{"records": 100e6}},
	"zipf-10m.txt":     {"--kind zipf", sizes{"records": 10e6}},
	"clicks.csv":       {"--kind clicks --missing 0", sizes{"records": 10e6, "keys": 1e6}},
	"users.csv":        {"--kind users", sizes{"keys": 1e6}},
}

// sizes are flags of unskew gen whose values -scale multiplies.
type sizes map[string]float64

// onYARN is a side that writes parts to the directory "$REMOTE$OUT".
func onYARN(label, script string) race.Side {
	return race.Side{Label: label, Script: script, Rows: `hadoop fs -cat "$REMOTE$OUT/part-*"`, OnYARN: true}
}

func java(label, mode string) race.Side {
	return onYARN(label, `hadoop jar peers.jar FirstWords -D slots=$SLOTS `+mode+` "$IN" "$REMOTE$OUT"`)
}

// Each of these counts the first words of $IN.
var (
	engine = onYARN("", `unskew run --engine hadoop --no-header "$IN" -o "$REMOTE$OUT"`)
	direct = race.Side{Script: `unskew run --no-header "$IN" >"$OUT"`}

	tuned    = java("tuned Java", "tuned")
	stock    = java("stock Java", "stock")
	textbook = java("textbook Java", "textbook")

	sparkCount = spark(`count "$IN"`)
)

// ownJob is a Streaming job whose Python reducer takes a minute on the hot key of $IN.
const ownJob = `-files "$CHECKOUT/bench/own/first.py,$CHECKOUT/bench/own/slow.py" -input "$IN" -output "$REMOTE$OUT" ` +
	`-mapper first.py -reducer slow.py -numReduceTasks $SLOTS`

var (
	split = onYARN("", `unskew run --engine hadoop --merge sumreducer --streaming `+ownJob)
	plain = onYARN("plain Streaming", `hadoop jar "$HADOOP_STREAMING_JAR" `+ownJob)
)

var races = []race.Race{
	on("hadoop/classic-10m", "classic-10m.txt", engine, []race.Side{tuned, stock, textbook}, race.FasterThan(textbook, 4)),
	on("hadoop/classic-100m", "classic-100m.txt", engine, []race.Side{tuned, stock}, race.FasterThan(tuned, 2), race.FasterThan(stock, 2.5)),
	on("hadoop/zipf-10m", "zipf-10m.txt", engine, []race.Side{tuned, stock}, race.FasterThan(tuned, 1)),
	on("direct/classic-100m", "classic-100m.txt", direct, []race.Side{tuned, stock}, race.FasterThan(stock, 20)),
	on("own/slow-reducer", "classic-1m.txt", split, []race.Side{plain}, race.Faster(1.5)),
	on("spark/classic-100m", "classic-100m.txt", engine, []race.Side{tuned, sparkCount}, race.FasterThan(tuned, 2), race.FasterThan(sparkCount, 2)),
	leftJoin("spark/left-join", "", "broadcast").Aiming(4, 2.5),
	leftJoin("spark/left-join-shuffle", " --strategy shuffle", "shuffle_hash").Aiming(2, 1.5),
	median().Aiming(2, 1.5),
}

// leftJoin gives Spark a hint for the strategy that we use.
func leftJoin(name, flags, hint string) race.Race {
	const sides = `"$REMOTE/clicks.csv" "$REMOTE/users.csv"`
	ours := onYARN("", `unskew join --engine hadoop --header `+sides+` --on user=id --type left`+flags+` -o "$REMOTE$OUT"`)
	return race.Race{Name: name, Inputs: []string{"clicks.csv", "users.csv"}, Verbatim: true, Ours: ours, Peers: []race.Side{spark(hint + " " + sides)}}
}

func median() race.Race {
	ours, peer := onYARN("", `unskew run --engine hadoop --no-header "$IN" --agg median:2 -o "$REMOTE$OUT"`), spark(`median "$IN"`)
	peer.Floats = []int{1}
	return on("spark/median", "zipf-10m.txt", ours, []race.Side{peer})
}

// on returns a race whose sides find an input in $IN.
func on(name, input string, ours race.Side, peers []race.Side, targets ...race.Goal) race.Race {
	reading := func(s race.Side) race.Side {
		s.Script = `IN="$REMOTE/` + input + `"; ` + s.Script
		return s
	}
	r := race.Race{Name: name, Inputs: []string{input}, Ours: reading(ours), Targets: targets}
	for _, peer := range peers {
		r.Peers = append(r.Peers, reading(peer))
	}
	return r
}
