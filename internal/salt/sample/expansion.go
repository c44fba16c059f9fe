package sample

import (
	"io"

	"unskew/internal/read/input"
	"unskew/internal/storage/codec"
	"unskew/internal/storage/files"
)

// expansionOf returns how many bytes of text each stored byte of a file gives,
// going by its start.
func expansionOf(file files.File, description input.Description, fraction float64) (float64, error) {
	expansion := 1.0
	if description.UTF16 {
		expansion /= 2
	}
	if description.Codec == "" {
		return expansion, nil
	}
	stored, err := file.Open(0)
	if err != nil {
		return 0, err
	}
	defer stored.Close()
	meter := &meter{source: stored}
	text, err := codec.NewReaderFor(description.Codec, file.Path, meter)
	if err != nil {
		return 0, err
	}
	defer text.Close()
	// Text is matched with stored bytes when the decompressor asks for more.
	enough := min(max(int64(fraction*float64(file.Size)), 64<<10), 512<<10)
	var given, taken int64
	for buffer := make([]byte, 4<<10); ; {
		taken = meter.count
		n, err := text.Read(buffer) // errors are met again when the records are read
		if taken >= enough && meter.count > taken {
			break
		}
		given += int64(n)
		if err != nil {
			taken = meter.count
			break
		}
	}
	return expansion * float64(max(given, 1)) / float64(max(taken, 1)), nil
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
