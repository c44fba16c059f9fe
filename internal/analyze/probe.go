package analyze

import (
	"io"

	"unskew/internal/codec"
	"unskew/internal/files"
	"unskew/internal/input"
)

// probe tells whether a file can be read from any offset and, going by its
// start, how many bytes of text each stored byte gives.
func probe(file files.File, fraction float64) (expansion float64, seekable bool, err error) {
	stored, err := file.Open(0)
	if err != nil {
		return 0, false, err
	}
	defer stored.Close()
	meter := &meter{source: stored}
	text, err := codec.NewReader(file.Path, meter)
	if err != nil {
		return 0, false, err
	}
	defer text.Close()
	var mark [2]byte
	n, _ := io.ReadFull(text, mark[:]) // errors are met again when the records are read
	expansion, seekable = 1, codec.Suffix(file.Path) == ""
	if !seekable {
		// Text is matched with stored bytes when the decompressor asks for more.
		enough := min(max(int64(fraction*float64(file.Size)), 64<<10), 512<<10)
		given, buffer := int64(n), make([]byte, 4<<10)
		for err := error(nil); err == nil; given += int64(n) {
			taken := meter.count
			if n, err = text.Read(buffer); taken >= enough && meter.count > taken {
				meter.count = taken
				break
			}
		}
		expansion = float64(max(given, 1)) / float64(max(meter.count, 1))
	}
	if input.HasUTF16Mark(mark[:]) {
		return expansion / 2, false, nil
	}
	return expansion, seekable, nil
}

// A meter counts the bytes read, and gives few at a time so that none wait in a buffer.
type meter struct {
	source io.Reader
	count  int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.source.Read(p[:min(len(p), 4<<10)])
	m.count += int64(n)
	return n, err
}
