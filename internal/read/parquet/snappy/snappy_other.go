//go:build !amd64 || purego

package snappy

import "github.com/klauspost/compress/s2"

func decodeElements(dst, block, _ []byte) error {
	_, err := s2.Decode(dst, block)
	return err
}
