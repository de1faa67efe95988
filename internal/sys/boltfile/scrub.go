package boltfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	bolt "go.etcd.io/bbolt"
)

// Scrub overwrites with zeros every page that holds no live data, so that what was deleted or replaced leaves no bytes
// in the file. Call it after the transaction, since it takes the lock itself. It is safe to interrupt and to repeat,
// and creates no file. It reads the free pages and the room that the file has grown ahead, which is at most 16 MiB.
//
// Live pages need no care: bbolt writes each one whole, from a zeroed buffer.
func (f File) Scrub() error {
	if !f.Exists() {
		return nil
	}
	// A write transaction keeps all others out, and has bbolt load its free list. It is never committed.
	return f.Transact(true, func(tx *bolt.Tx) error {
		return f.Guard(func() error {
			if err := scrub(tx); err != nil {
				return fmt.Errorf("scrub %s: %w", f.Path, err)
			}
			return nil
		})
	})
}

func scrub(tx *bolt.Tx) error {
	file, err := os.OpenFile(tx.DB().Path(), os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	disk := pages{file: file, size: int64(tx.DB().Info().PageSize)}
	unused, err := disk.unused(tx)
	if err != nil {
		return err
	}
	// A writer that died may have left its commit unsynced. A power cut would then go back to the pages that it freed.
	if err := file.Sync(); err != nil {
		return err
	}
	if err := disk.zero(unused); err != nil {
		return err
	}
	return file.Sync()
}

// pages is a database's file, beneath bbolt.
type pages struct {
	file *os.File
	size int64
}

// unused returns the free pages, and those past the last one in use, where a commit that never ended may have written.
func (p pages) unused(tx *bolt.Tx) ([]int64, error) {
	ids, err := p.freeList(int64(tx.ID() - 1)) // A write transaction has the number after the last commit's.
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		page, err := tx.Page(int(id))
		if err != nil {
			return nil, err
		}
		if id < metaPages || page == nil || page.Type != "free" {
			return nil, fmt.Errorf("page %d is listed as free, but is not", id)
		}
	}
	info, err := p.file.Stat()
	if err != nil {
		return nil, err
	}
	for id := tx.Size() / p.size; id*p.size < info.Size(); id++ {
		ids = append(ids, id)
	}
	return ids, nil
}

// The layout of version 2 of bbolt's file, which is the only one that bbolt opens.
const (
	metaPages  = 2      // Commits take turns at the first two pages.
	freeListAt = 48     // In a meta page, the id of the free list's first page.
	countAt    = 10     // In any page, how many items it has.
	itemsAt    = 16     // In any page, where they start.
	longList   = 0xFFFF // The count of a free list whose first item is its real count.
)

// freeList reads the list from the file, since bbolt tells only by touching every page in turn.
func (p pages) freeList(commit int64) ([]int64, error) {
	var first int64
	if err := p.read(commit%metaPages*p.size+freeListAt, &first); err != nil {
		return nil, err
	}
	var short uint16
	if err := p.read(first*p.size+countAt, &short); err != nil {
		return nil, err
	}
	count, start := int64(short), first*p.size+itemsAt
	if short == longList {
		if err := p.read(start, &count); err != nil {
			return nil, err
		}
		start += int64(binary.Size(count))
	}
	ids := make([]int64, count)
	return ids, p.read(start, ids)
}

func (p pages) read(offset int64, into any) error {
	return binary.Read(io.NewSectionReader(p.file, offset, int64(binary.Size(into))), binary.NativeEndian, into)
}

// zero writes only the pages that need it, so that holes in the file stay holes.
func (p pages) zero(ids []int64) error {
	page, blank := make([]byte, p.size), make([]byte, p.size)
	for _, id := range ids {
		n, err := p.file.ReadAt(page, id*p.size)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if bytes.Equal(page[:n], blank[:n]) {
			continue
		}
		if _, err := p.file.WriteAt(blank[:n], id*p.size); err != nil {
			return err
		}
	}
	return nil
}
