// Package pipe tunes the pipes between processes.
package pipe
