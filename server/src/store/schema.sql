-- Games in progress. A seat has a token, or else is the bot's.
CREATE TABLE playing (
    id      INTEGER PRIMARY KEY,
    moves   TEXT NOT NULL,
    x_ms    INTEGER,
    o_ms    INTEGER,
    rules   TEXT NOT NULL,
    clock   TEXT,
    opening INTEGER NOT NULL,
    private INTEGER NOT NULL,
    ranked  INTEGER NOT NULL,
    seed    INTEGER NOT NULL,
    level   INTEGER,
    x       TEXT NOT NULL,
    o       TEXT NOT NULL,
    x_token BLOB,
    o_token BLOB
) STRICT;

CREATE TABLE finished (
    id       INTEGER PRIMARY KEY,
    rules    TEXT NOT NULL,
    x        TEXT NOT NULL,
    o        TEXT NOT NULL,
    moves    TEXT NOT NULL,
    result   TEXT NOT NULL,
    reason   TEXT NOT NULL,
    level    INTEGER,
    ranked   INTEGER NOT NULL,
    ended_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

-- The sums of the ranked games in `finished`, so that a start need not read them all.
CREATE TABLE standings (
    name   TEXT PRIMARY KEY,
    wins   INTEGER NOT NULL,
    draws  INTEGER NOT NULL,
    losses INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TRIGGER count_result AFTER INSERT ON finished WHEN new.ranked BEGIN
    INSERT INTO standings VALUES
        (new.x, new.result = 'x', new.result = 'draw', new.result = 'o'),
        (new.o, new.result = 'o', new.result = 'draw', new.result = 'x')
    ON CONFLICT DO UPDATE SET
        wins = wins + excluded.wins,
        draws = draws + excluded.draws,
        losses = losses + excluded.losses;
END;

CREATE TRIGGER discount_result AFTER DELETE ON finished WHEN old.ranked BEGIN
    UPDATE standings SET
        wins = wins - (old.result = iif(name = old.x, 'x', 'o')),
        draws = draws - (old.result = 'draw'),
        losses = losses - (old.result = iif(name = old.x, 'o', 'x'))
    WHERE name IN (old.x, old.o);
    DELETE FROM standings WHERE name IN (old.x, old.o) AND wins + draws + losses = 0;
END;
