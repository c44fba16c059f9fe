package parquet

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"
)

const (
	usualHeader = 256
	maxPage     = 1 << 30
)

// oldDictionary is how pages of the first version name a dictionary's encodings.
const oldDictionary = format.PlainDictionary //nolint:staticcheck // most writers still use it

// A pageReader goes through the pages of a chunk.
type pageReader struct {
	field  *field
	codec  format.CompressionCodec
	window window
	unseen int // rows in the pages to come

	page
	dictionary *dictionary // nil until the chunk has shown one

	header       format.PageHeader
	decompressed []byte
	rewriter     rewriter
	spare        dictionaryMemory
}

// A page is what is left of a data page. Its values are either indexes into a
// dictionary or plain, since all other encodings are rewritten as that.
type page struct {
	rows    int
	levels  hybrid
	indexed *dictionary
	indexes hybrid
	plain   []byte // scan.Padded
}

func (r *pageReader) reset(f *file, field *field, group int) {
	meta := f.footer.RowGroups[group].Chunks[field.leaf].Meta
	r.window.reset(f.Stored, meta.start(), meta.Size)
	r.field, r.codec, r.unseen, r.page, r.dictionary = field, meta.Codec, int(meta.Values), page{}, nil
}

// advance passes over whole pages of up to skip rows in all, and opens the next
// that has rows. It returns how many are still to be skipped.
func (r *pageReader) advance(skip int) (int, error) {
	for r.rows <= skip {
		skip, r.rows = skip-r.rows, 0
		rows, err := r.readHeader()
		switch {
		case err != nil:
		case r.header.Type == format.DictionaryPage:
			err = r.openDictionary()
		case rows <= skip:
			r.rows, err = rows, r.window.skip(int(r.header.CompressedPageSize))
		default:
			err = r.openPage(rows)
		}
		if err != nil {
			return 0, err
		}
	}
	return skip, nil
}

// readHeader returns the number of rows in the next page.
func (r *pageReader) readHeader() (rows int, err error) {
	if r.window.left() == 0 {
		return 0, damagef("its pages lack %d of its values", r.unseen)
	}
	h := &r.header
	if err := decode(&r.window, h, usualHeader, "the header of a page"); err != nil {
		return 0, err
	}
	switch h.Type {
	case format.DataPage:
		rows = int(h.DataPageHeader.V.NumValues)
	case format.DataPageV2:
		rows = int(h.DataPageHeaderV2.V.NumValues)
	}
	stored, size := int64(h.CompressedPageSize), int64(h.UncompressedPageSize)
	switch {
	case rows < 0 || rows > r.unseen:
		return 0, damagef("a page claims %d values, where %d are left", rows, r.unseen)
	case stored < 0 || stored > r.window.left() || size < 0 || size > stored*int64(codecs[r.codec].maxRatio):
		return 0, damagef("a page claims to hold %d bytes in %d, where %d are left", size, stored, r.window.left())
	case max(stored, size) > maxPage:
		return 0, unreadable(fmt.Sprintf("a page has more than %d MiB", maxPage>>20))
	}
	r.unseen -= rows
	return rows, nil
}

// takeStored returns the bytes of the page whose header has been read.
func (r *pageReader) takeStored() ([]byte, error) {
	stored, err := r.window.take(int(r.header.CompressedPageSize))
	if err == nil && r.header.CRC != 0 && uint32(r.header.CRC) != crc32.ChecksumIEEE(stored) {
		return nil, damagef("a page does not match its checksum")
	}
	return stored, err
}

// decompress returns the size bytes that stored stands for, in a buffer that it reuses.
func (r *pageReader) decompress(buffer *[]byte, stored []byte, size int) ([]byte, error) {
	*buffer = sized(*buffer, size)
	if size == 0 {
		return *buffer, nil
	}
	n, err := codecs[r.codec].decode(*buffer, stored)
	if err != nil {
		return nil, damagef("a page is not valid %s (%v)", r.codec, err)
	} else if n != size {
		return nil, damagef("a page claims %d bytes, and has %d", size, n)
	}
	return *buffer, nil
}

func (r *pageReader) openDictionary() error {
	header := r.header.DictionaryPageHeader.V
	if r.dictionary != nil || header.Encoding != format.Plain && header.Encoding != oldDictionary {
		return damagef("it has a second dictionary, or one that is not plain")
	}
	values, err := r.takeStored()
	if err == nil {
		values, err = r.decompress(&r.spare.page, values, int(r.header.UncompressedPageSize))
	}
	if err == nil {
		r.dictionary, err = newDictionary(&r.field.valueType, values, int(header.NumValues), &r.spare)
	}
	return err
}

func (r *pageReader) openPage(rows int) error {
	stored, err := r.takeStored()
	if err != nil {
		return err
	}
	split, encoding := r.splitPage, r.header.DataPageHeader.V.Encoding
	if r.header.Type == format.DataPageV2 {
		split, encoding = r.splitPageV2, r.header.DataPageHeaderV2.V.Encoding
	}
	levels, values, err := split(stored, int(r.header.UncompressedPageSize))
	if err != nil {
		return err
	}
	r.page = page{rows: rows, levels: hybrid{data: levels, width: uint(bits.Len32(r.field.defined))}}
	return r.openValues(encoding, values)
}

// splitPage parts a page of the first version, which is compressed as a whole.
func (r *pageReader) splitPage(stored []byte, size int) (levels, values []byte, err error) {
	values = stored
	if r.codec != format.Uncompressed {
		values, err = r.decompress(&r.decompressed, stored, size)
	}
	if err != nil || r.field.defined == 0 {
		return nil, values, err
	}
	if encoding := r.header.DataPageHeader.V.DefinitionLevelEncoding; encoding != format.RLE {
		return nil, nil, unreadable(fmt.Sprintf("its nulls have the encoding %s", encoding))
	}
	return cutSized(values)
}

// splitPageV2 parts a page whose levels are never compressed.
func (r *pageReader) splitPageV2(stored []byte, size int) (levels, values []byte, err error) {
	header := &r.header.DataPageHeaderV2.V
	start := int(header.RepetitionLevelsByteLength)
	end := start + int(header.DefinitionLevelsByteLength)
	if start < 0 || end < start || end > min(len(stored), size) {
		return nil, nil, errShortPage
	}
	levels, values = stored[start:end], stored[end:]
	if compressed, given := header.IsCompressed.Get(); r.codec != format.Uncompressed && (compressed || !given) {
		values, err = r.decompress(&r.decompressed, values, size-end)
	}
	return levels, values, err
}

const lengthSize = 4

// cutSized takes off data some bytes that have their length before them.
func cutSized(data []byte) (first, rest []byte, err error) {
	if len(data) < lengthSize || int(binary.LittleEndian.Uint32(data)) > len(data)-lengthSize {
		return nil, nil, errShortPage
	}
	end := lengthSize + int(binary.LittleEndian.Uint32(data))
	return data[lengthSize:end], data[end:], nil
}

func (r *pageReader) openValues(encoding format.Encoding, values []byte) (err error) {
	isBoolean := r.field.physical == format.Boolean
	switch {
	case len(values) == 0: // all are null
	case encoding == oldDictionary || encoding == format.RLEDictionary:
		if r.dictionary == nil || values[0] > 32 {
			return damagef("a page has no dictionary, or indexes of %d bits", values[0])
		}
		r.indexed, r.indexes = r.dictionary, hybrid{data: values[1:], width: uint(values[0])}
	case isBoolean && encoding == format.Plain:
		r.indexed, r.indexes = booleans(), hybrid{data: values, width: 1, packed: 8 * len(values)}
	case isBoolean && encoding == format.RLE:
		values, _, err = cutSized(values)
		r.indexed, r.indexes = booleans(), hybrid{data: values, width: 1}
	case encoding == format.Plain:
		r.plain = values
	default:
		r.plain, err = r.rewriter.toPlain(encoding, &r.field.valueType, values, r.rows)
	}
	return err
}
