// Package aggregate is Streaming's "-reducer aggregate": Hadoop's
// ValueAggregatorReducer and ValueAggregatorCombiner. Keys are TYPE:id, and the
// type says what becomes of the values.
package aggregate

import (
	"bytes"
	"fmt"

	"unskew/internal/hadoop/java"
	"unskew/local/internal/record"
)

// A RecordError is a record that fails the task on Hadoop too.
type RecordError struct {
	Key string
	Err error
}

func (e *RecordError) Error() string { return fmt.Sprintf("aggregate: key %.80q: %v", e.Key, e.Err) }
func (e *RecordError) Unwrap() error { return e.Err }

// Reduce writes each id with its result.
func Reduce(in record.Source, out record.Sink) error {
	return eachKey(in, func(key []byte, values aggregator) error {
		_, id, _ := bytes.Cut(key, []byte(":"))
		return out(java.Recode(id), []byte(values.report()))
	})
}

// Combine writes each key with fewer values that give the same result.
func Combine(in record.Source, out record.Sink) error {
	return eachKey(in, func(key []byte, values aggregator) error {
		partials := []string{values.report()}
		if set, ok := values.(valueSet); ok {
			partials = set.partials()
		}
		for _, partial := range partials {
			if err := out(key, []byte(partial)); err != nil {
				return err
			}
		}
		return nil
	})
}

// eachKey aggregates each run of equal keys and hands it to finish.
func eachKey(in record.Source, finish func(key []byte, values aggregator) error) error {
	var current []byte
	var values aggregator
	err := in(func(key, value []byte) (err error) {
		if values == nil || !bytes.Equal(key, current) {
			if values != nil {
				if err := finish(current, values); err != nil {
					return err
				}
			}
			current = append(current[:0], key...)
			values, err = newAggregator(key)
		}
		if err == nil {
			err = values.add(java.Recode(value))
		}
		if err != nil {
			return &RecordError{string(key), err}
		}
		return nil
	})
	if err != nil || values == nil {
		return err
	}
	return finish(current, values)
}
