package localfs

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback has the disk take a part of a file while the rest is being made, so that Sync finds little left.
func startWriteback(file *os.File, from, length int64) {
	_ = unix.SyncFileRange(int(file.Fd()), from, length, unix.SYNC_FILE_RANGE_WRITE) // Sync reports what fails
}
