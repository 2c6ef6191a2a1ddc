//go:build !linux

package localfs

import "os"

func startWriteback(*os.File, int64, int64) {}
