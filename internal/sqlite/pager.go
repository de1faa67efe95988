package sqlite

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
)

const logHeaderSize, frameHeaderSize = 32, 24

// A pager reads each page from the write-ahead log if it is there, and else from the database.
type pager struct {
	file, log *os.File
	// usable is the part of a page that is not reserved for extensions.
	pageSize, usable int
	// frames says where in the log each page's last committed version is. Their salt changes when the log is reused.
	frames map[uint32]int64
	salt   []byte
}

func openPager(path string) (_ *pager, err error) {
	const leastUsable = 480
	p := &pager{frames: map[uint32]int64{}}
	if p.file, err = os.Open(path); err != nil {
		return nil, err
	}
	header := make([]byte, 100)
	_, err = io.ReadFull(p.file, header)
	if p.pageSize = int(binary.BigEndian.Uint16(header[16:])); p.pageSize == 1 {
		p.pageSize = 1 << 16
	}
	if p.usable = p.pageSize - int(header[20]); err != nil || !bytes.HasPrefix(header, []byte(magic)) || p.usable < leastUsable {
		err = errors.New("it is not a SQLite database")
	} else if p.log, err = os.Open(path + "-wal"); err == nil {
		p.indexLog()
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
func (p *pager) indexLog() {
	log := bufio.NewReaderSize(p.log, 1<<16)
	header, frame := make([]byte, logHeaderSize), make([]byte, frameHeaderSize+p.pageSize)
	if _, err := io.ReadFull(log, header); err != nil {
		return
	}
	sum := checksum{order: binary.LittleEndian}
	if header[3]&1 == 1 {
		sum.order = binary.BigEndian
	}
	sum.add(header[:24])
	p.salt = header[16:24]
	var uncommitted []uint32
	for offset := int64(logHeaderSize); ; {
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
				p.frames[number] = offset
				offset += int64(len(frame))
			}
			uncommitted = uncommitted[:0]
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
