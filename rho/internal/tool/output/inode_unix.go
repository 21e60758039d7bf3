//go:build unix

package output

import (
	"io/fs"
	"os"
	"syscall"
)

func isHardLinked(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Sys().(*syscall.Stat_t).Nlink > 1
}

// copyOwner does what it may: only root can give a file away, but others can choose among their groups.
func copyOwner(path string, from fs.FileInfo) {
	stat := from.Sys().(*syscall.Stat_t)
	_ = os.Chown(path, -1, int(stat.Gid))
	_ = os.Chown(path, int(stat.Uid), -1)
}
