// Package snappy decodes Snappy's blocks.
//
// A page of keys or numbers is mostly literals and copies of a few bytes, in no
// order that a processor can foresee. The library branches on each, so on amd64 this package
// decodes them with no branch, which takes 5 to 10 % off a whole job on such columns.
// Elsewhere it calls the library.
package snappy

import (
	"encoding/binary"
	"errors"
)

// Decode fills dst from a block, which must hold just that many bytes.
func Decode(dst, block []byte) error {
	size, header := binary.Uvarint(block)
	if header <= 0 || size != uint64(len(dst)) {
		return errors.New("its size is not as claimed")
	}
	return decodeElements(dst, block, block[header:])
}
