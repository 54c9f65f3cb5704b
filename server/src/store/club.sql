-- Format 2: members, ratings, tournaments, and what a game gains from them.

-- A name that a key owns. Two names are one if either of their looks is the same.
CREATE TABLE members (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL,
    look     TEXT NOT NULL UNIQUE,
    shape    TEXT NOT NULL,
    key_hash BLOB,
    kind     TEXT NOT NULL,
    sanction TEXT
) STRICT;
CREATE INDEX members_by_shape ON members (shape);

CREATE TABLE ratings (
    member     INTEGER NOT NULL,
    rules      TEXT NOT NULL,
    rating     REAL NOT NULL,
    deviation  REAL NOT NULL,
    volatility REAL NOT NULL,
    games      INTEGER NOT NULL,
    played_at  INTEGER NOT NULL,
    PRIMARY KEY (member, rules)
) STRICT, WITHOUT ROWID;
CREATE INDEX ratings_best_first ON ratings (rules, rating DESC);

CREATE INDEX standings_best_first ON standings (2 * wins + draws DESC, losses, name);

-- A seat now has a token or a member, or else is the bot's. `first` is the side of the player who
-- opened in swap2.
ALTER TABLE playing ADD COLUMN start TEXT;
ALTER TABLE playing ADD COLUMN swap2 TEXT;
ALTER TABLE playing ADD COLUMN first TEXT;
ALTER TABLE playing ADD COLUMN rated INTEGER;
ALTER TABLE playing ADD COLUMN x_member INTEGER;
ALTER TABLE playing ADD COLUMN o_member INTEGER;
ALTER TABLE playing ADD COLUMN tournament INTEGER;
ALTER TABLE playing ADD COLUMN round INTEGER;
ALTER TABLE playing ADD COLUMN coach INTEGER;
ALTER TABLE playing ADD COLUMN auto_level INTEGER;
ALTER TABLE playing ADD COLUMN started_at INTEGER;

-- Each is NULL in a game of format 1. The ratings are those after the game.
ALTER TABLE finished ADD COLUMN started_at INTEGER;
ALTER TABLE finished ADD COLUMN clock TEXT;
ALTER TABLE finished ADD COLUMN opening INTEGER;
ALTER TABLE finished ADD COLUMN start TEXT;
ALTER TABLE finished ADD COLUMN first TEXT;
ALTER TABLE finished ADD COLUMN private INTEGER;
ALTER TABLE finished ADD COLUMN tournament INTEGER;
ALTER TABLE finished ADD COLUMN round INTEGER;
ALTER TABLE finished ADD COLUMN x_member INTEGER;
ALTER TABLE finished ADD COLUMN o_member INTEGER;
ALTER TABLE finished ADD COLUMN rated INTEGER;
ALTER TABLE finished ADD COLUMN x_rating INTEGER;
ALTER TABLE finished ADD COLUMN o_rating INTEGER;
ALTER TABLE finished ADD COLUMN x_change INTEGER;
ALTER TABLE finished ADD COLUMN o_change INTEGER;
ALTER TABLE finished ADD COLUMN auto_level INTEGER;
CREATE INDEX finished_at_auto_level ON finished (ifnull(x_member, o_member), rules) WHERE auto_level;
CREATE INDEX finished_by_x ON finished (x_member) WHERE x_member IS NOT NULL;
CREATE INDEX finished_by_o ON finished (o_member) WHERE o_member IS NOT NULL;

-- The highest number of a game that was called off, so that no other game gets it.
CREATE TABLE last_aborted (game INTEGER NOT NULL) STRICT;
INSERT INTO last_aborted VALUES (0);

-- The house's game, for a server that is started again without its flags.
CREATE TABLE house (rules TEXT, clock TEXT, start TEXT NOT NULL) STRICT;
INSERT INTO house VALUES (NULL, NULL, 'plain');

-- Results that a player has yet to hear.
CREATE TABLE unheard (
    game   INTEGER NOT NULL,
    side   TEXT NOT NULL,
    token  BLOB,
    member INTEGER,
    held   INTEGER NOT NULL,
    PRIMARY KEY (game, side)
) STRICT, WITHOUT ROWID;
CREATE INDEX unheard_by_token ON unheard (token) WHERE token IS NOT NULL;
CREATE INDEX unheard_by_member ON unheard (member) WHERE member IS NOT NULL;

-- A member's puzzles and kinds of mistake.
CREATE TABLE notebooks (member INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT;

CREATE TABLE tournaments (
    id           INTEGER PRIMARY KEY,
    format       TEXT NOT NULL,
    rules        TEXT NOT NULL,
    clock        TEXT NOT NULL,
    start        TEXT NOT NULL,
    pause_ms     INTEGER NOT NULL,
    rounds       INTEGER,
    time_left_ms INTEGER,
    stage        TEXT NOT NULL,
    round        INTEGER NOT NULL,
    stopping     INTEGER NOT NULL
) STRICT;
CREATE INDEX tournaments_unfinished ON tournaments (id) WHERE stage != 'finished';

-- `place` is the order of entry, from 0.
CREATE TABLE entries (
    tournament INTEGER NOT NULL,
    place      INTEGER NOT NULL,
    member     INTEGER NOT NULL,
    rating     INTEGER NOT NULL,
    withdrawn  INTEGER NOT NULL,
    wins       INTEGER NOT NULL,
    draws      INTEGER NOT NULL,
    losses     INTEGER NOT NULL,
    byes       INTEGER NOT NULL,
    balance    INTEGER NOT NULL,
    PRIMARY KEY (tournament, place)
) STRICT, WITHOUT ROWID;

-- `x` and `o` are places. A bye has no `o`.
CREATE TABLE pairings (
    tournament INTEGER NOT NULL,
    serial     INTEGER NOT NULL,
    round      INTEGER NOT NULL,
    x          INTEGER NOT NULL,
    o          INTEGER,
    game       INTEGER,
    result     TEXT,
    is_over    INTEGER NOT NULL,
    PRIMARY KEY (tournament, serial)
) STRICT, WITHOUT ROWID;
CREATE INDEX pairings_in_progress ON pairings (tournament) WHERE NOT is_over;
