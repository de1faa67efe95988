package sqlite

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
)

const logHeaderSize, frameHeaderSize = 32, 24

// A pager reads each page from the write-ahead log if it is there, and else from the database.
type pager struct {
	file, log *os.File
	// usable is the part of a page that is not reserved for extensions.
	pageSize, usable int
	logIndex
}

// A logIndex is what has been read of the log, up to the end of a commit.
type logIndex struct {
	// frames says where each page's last committed version is. Their salt changes when the log is reused.
	frames map[uint32]int64
	salt   []byte
	end    int64
	sum    checksum
}

func openPager(path string, known logIndex) (_ *pager, err error) {
	const leastUsable = 480
	p := &pager{}
	if p.file, err = os.Open(path); err != nil {
		return nil, err
	}
	header := make([]byte, 100)
	_, err = io.ReadFull(p.file, header)
	p.pageSize = int(binary.BigEndian.Uint16(header[16:]))
	if p.pageSize == 1 {
		p.pageSize = 1 << 16
	}
	p.usable = p.pageSize - int(header[20])
	if err != nil || !bytes.HasPrefix(header, []byte(magic)) || p.usable < leastUsable {
		err = errors.New("it is not a SQLite database")
	} else if p.log, err = os.Open(path + "-wal"); err == nil {
		p.indexLog(known)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close releases the files.
func (p *pager) Close() {
	p.file.Close()
	p.log.Close()
}

// indexLog follows the log as far as its frames are whole. What comes after is stale, or is still being written.
// A log only grows until it is reused, so what is known of it need not be read again.
func (p *pager) indexLog(known logIndex) {
	header, frame := make([]byte, logHeaderSize), make([]byte, frameHeaderSize+p.pageSize)
	if _, err := io.ReadFull(p.log, header); err != nil {
		return
	}
	if salt := header[16:24]; bytes.Equal(salt, known.salt) {
		p.logIndex = known
		p.frames = maps.Clone(known.frames)
	} else {
		p.logIndex = logIndex{
			frames: map[uint32]int64{}, salt: salt, end: logHeaderSize, sum: checksum{order: binary.LittleEndian},
		}
		if header[3]&1 == 1 {
			p.sum.order = binary.BigEndian
		}
		p.sum.add(header[:24])
	}
	log := bufio.NewReaderSize(io.NewSectionReader(p.log, p.end, math.MaxInt64-p.end), 1<<16)
	var uncommitted []uint32
	for sum := p.sum; ; {
		if _, err := io.ReadFull(log, frame); err != nil || !bytes.Equal(frame[8:16], p.salt) {
			return
		}
		sum.add(frame[:8])
		sum.add(frame[frameHeaderSize:])
		if binary.BigEndian.Uint32(frame[16:]) != sum.a || binary.BigEndian.Uint32(frame[20:]) != sum.b {
			return
		}
		uncommitted = append(uncommitted, binary.BigEndian.Uint32(frame))
		if commits := binary.BigEndian.Uint32(frame[4:]) != 0; commits {
			for _, number := range uncommitted {
				p.frames[number] = p.end
				p.end += int64(len(frame))
			}
			uncommitted, p.sum = uncommitted[:0], sum
		}
	}
}

type checksum struct {
	order binary.ByteOrder
	a, b  uint32
}

func (c *checksum) add(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		c.a += c.order.Uint32(data) + c.b
		c.b += c.order.Uint32(data[4:]) + c.a
	}
}

func (p *pager) page(number uint32) ([]byte, error) {
	frame := make([]byte, frameHeaderSize+p.pageSize)
	page := frame[frameHeaderSize:]
	if offset, logged := p.frames[number]; logged {
		if _, err := p.log.ReadAt(frame, offset); err == nil && bytes.Equal(frame[8:16], p.salt) {
			return page[:p.usable], nil
		} // Otherwise the log has been reused, which happens only once its pages are in the database.
	}
	if _, err := p.file.ReadAt(page, (int64(number)-1)*int64(p.pageSize)); err != nil {
		return nil, errDamaged
	}
	return page[:p.usable], nil
}
