//go:build !amd64 || purego

package weblog

import "unskew/internal/value/scan"

func (p *Parser) parseUsual(_ []scan.Span, row int) int { return row }
