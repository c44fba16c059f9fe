package wrap

import (
	"unskew/internal/hadoop/shuffle"
	"unskew/internal/value/key"
)

// placing routes records by the driver's table.
type placing struct {
	Mapper
	out    *sender
	turns  map[string]*int // for each split group that has been met, the share of its next record
	spread int64

	group, order, sortKey, rest []byte
}

func (p *placing) add(records []shuffle.Record) error {
	for _, r := range records {
		group := p.Rules.Group(&p.group, r.Key)
		reducers := p.Table.Reducers(group)
		if len(reducers) > 1 {
			reducers = p.shares(group, reducers)
		}
		p.sortKey, p.rest = appendSortKey(p.sortKey[:0], &p.order, p.Rules, r.Key), r.AppendRest(p.rest[:0])
		for _, reducer := range reducers {
			p.out.send(int(reducer), p.sortKey, p.rest)
			if err := p.out.flush(writeSize); err != nil {
				return err
			}
		}
	}
	return nil
}

// shares returns which of a split group's reducers get its next record.
func (p *placing) shares(group []byte, reducers []int32) []int32 {
	p.spread++
	turn := p.turns[string(group)]
	if turn == nil {
		turn = new(int)
		*turn, p.turns[string(group)] = p.Task%len(reducers), turn
		for _, reducer := range reducers {
			p.out.announce(int(reducer), key.Flatten(nil, group), int64(len(reducers)))
		}
	}
	if p.Replicated {
		return reducers
	}
	if *turn++; *turn == len(reducers) {
		*turn = 0
	}
	return reducers[*turn:][:1]
}

func (p *placing) close(err error) (int64, error) { return p.spread, err }
