package sqlite

import (
	"cmp"
	"strings"
)

const maxRecord = 32 << 20

// The kinds of page.
const (
	indexBranch = 2
	tableBranch = 5
	indexLeaf   = 10
	tableLeaf   = 13
)

// A seek says whether a table's row or an index's entry comes before the wanted ones, is one, or comes after.
type seek func(rowID int64, entry []value) int

func everything(int64, []value) int { return 0 }

func withRowID(want int64) seek {
	return func(rowID int64, _ []value) int { return cmp.Compare(rowID, want) }
}

func withText(want string) seek {
	return func(_ int64, entry []value) int {
		if len(entry) == 0 {
			return -1
		}
		return strings.Compare(string(entry[0].data), want)
	}
}

// A walk goes through one b-tree in order, and only into the pages that can hold what it seeks.
type walk struct {
	*pager
	seek  seek
	visit func([]value) error
	// entered keeps a damaged tree from leading in a circle.
	entered map[uint32]bool
}

func (db *DB) rows(o object, s seek, visit func(Row) error) error {
	visitRow := func(values []value) error { return visit(Row{o.columns, values}) }
	return walk{db.pager, s, visitRow, map[uint32]bool{}}.enter(o.root)
}

func (w walk) enter(number uint32) error {
	page, err := w.page(number)
	if err != nil || w.entered[number] {
		return errDamaged
	}
	w.entered[number] = true
	header := cursor{data: page}
	if number == 1 {
		header.take(100)
	}
	kind := header.uint(1)
	header.take(2)
	cells := header.uint(2)
	header.take(3)
	var last uint32
	switch kind {
	case indexBranch, tableBranch:
		last = uint32(header.uint(4))
	case indexLeaf, tableLeaf:
	default:
		return errDamaged
	}
	for range cells {
		cell := cursor{data: page}
		cell.take(header.uint(2))
		if header.overrun {
			return errDamaged
		}
		if past, err := w.cell(kind, &cell); past || err != nil {
			return err
		}
	}
	if last == 0 {
		return nil
	}
	return w.enter(last)
}

// cell visits what is wanted in a cell and in the page before it. Past means that no later cell can be wanted.
func (w walk) cell(kind int64, c *cursor) (past bool, err error) {
	var (
		before, size, rowID int64
		values              []value
	)
	if kind == indexBranch || kind == tableBranch {
		before = c.uint(4)
	}
	if kind != tableBranch {
		size = c.varint()
	}
	if kind == tableBranch || kind == tableLeaf {
		rowID = c.varint()
	} else if values, err = w.record(c, size, (w.usable-12)*64/255-23); err != nil {
		return false, err
	}
	order := w.seek(rowID, values)
	switch {
	case c.overrun:
		err = errDamaged
	case order >= 0 && before != 0:
		err = w.enter(uint32(before))
	case order == 0 && kind == tableLeaf:
		values, err = w.record(c, size, w.usable-35)
	}
	if err == nil && order == 0 && kind != tableBranch {
		err = w.visit(values)
	}
	return order > 0, err
}

// record reads a cell's values. What does not fit in room is in a chain of other pages.
func (w walk) record(c *cursor, size int64, room int) ([]value, error) {
	if size > maxRecord {
		return nil, nil
	}
	local := size
	if size > int64(room) {
		least := int64((w.usable-12)*32/255 - 23)
		local = least + (size-least)%int64(w.usable-4)
		if local > int64(room) {
			local = least
		}
	}
	data := c.take(local)
	for link := c; int64(len(data)) < size && !c.overrun; {
		page, err := w.page(uint32(link.uint(4)))
		if err != nil {
			return nil, err
		}
		link, data = &cursor{data: page}, append(data, page[4:]...)
	}
	if c.overrun {
		return nil, errDamaged
	}
	return decode(data[:size])
}

func decode(record []byte) (values []value, err error) {
	const firstText = 12
	body := cursor{data: record}
	headerSize := body.varint()
	types := cursor{data: body.take(headerSize - int64(len(record)-len(body.data)))}
	for len(types.data) > 0 && !body.overrun {
		var v value
		switch t := types.varint(); {
		case t >= firstText:
			v.data = body.take((t - firstText) / 2)
		case t >= 1 && t <= 6:
			width := [...]int64{1, 2, 3, 4, 6, 8}[t-1]
			v.number = body.uint(width) << (64 - 8*width) >> (64 - 8*width)
		case t == 7: // A real number.
			body.take(8)
		case t == 9:
			v.number = 1
		}
		values = append(values, v)
	}
	if body.overrun || types.overrun {
		return nil, errDamaged
	}
	return values, nil
}

// A cursor reads bytes in order. Past the end it gives nothing, and notes that.
type cursor struct {
	data    []byte
	overrun bool
}

func (c *cursor) take(n int64) (taken []byte) {
	if n < 0 || n > int64(len(c.data)) {
		c.data, c.overrun = nil, true
		return nil
	}
	taken, c.data = c.data[:n:n], c.data[n:]
	return taken
}

func (c *cursor) uint(width int64) (n int64) {
	for _, b := range c.take(width) {
		n = n<<8 | int64(b)
	}
	return n
}

func (c *cursor) varint() (n int64) {
	for range 8 {
		b := c.uint(1)
		n = n<<7 | b&0x7f
		if b < 0x80 {
			return n
		}
	}
	return n<<8 | c.uint(1)
}
