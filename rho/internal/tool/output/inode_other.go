//go:build !unix

package output

import "io/fs"

// A file's information holds neither its links nor its owner here.

func isHardLinked(string) bool { return false }

func copyOwner(string, fs.FileInfo) {}
