"""Writes notes.db and its log with SQLite itself. Small pages make deep trees and long chains."""
import shutil
import sqlite3
import tempfile

with tempfile.TemporaryDirectory() as folder:
    db: sqlite3.Connection = sqlite3.connect(f"{folder}/notes.db", isolation_level=None)
    db.executescript("""
        PRAGMA page_size = 512; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;
        CREATE TABLE `note` (`id` text PRIMARY KEY, cost real DEFAULT (1.5), topic text, n integer, body text,
            CONSTRAINT positive CHECK (cost IN (1.5, 2)));
        CREATE INDEX by_topic ON note (`topic`, n);
    """)
    for i in range(700):
        n: int = i * 11 % 700
        db.execute("INSERT INTO note (id, topic, n, body) VALUES (?, ?, ?, ?)",
                   (f"id{n}", f"topic{n % 7}", (n - 1) ** 5, f"{n};" * (n if n % 50 == 0 else 1)))
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    db.execute("ALTER TABLE note ADD COLUMN state text")
    db.execute("UPDATE note SET state = 'logged' WHERE id = 'id1'")
    db.execute("UPDATE note SET state = 'last' WHERE id = 'id8'")
    for name in ("notes.db", "notes.db-wal"):
        shutil.copy(f"{folder}/{name}", name)
