-- Format 3.

-- A missed result is told whether or not its seat is still held.
ALTER TABLE unheard DROP COLUMN held;
