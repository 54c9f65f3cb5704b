-- Format 5.

-- In a corrected game `result` is the organiser's, and `played` the one that it ended with.
-- `annulled` is NULL unless it has ever been corrected.
ALTER TABLE finished ADD COLUMN played TEXT;
ALTER TABLE finished ADD COLUMN annulled INTEGER;
CREATE INDEX finished_by_tournament ON finished (tournament) WHERE tournament IS NOT NULL;

-- In memory a name may have been dropped from the standings, and come back with less than it had.
CREATE TRIGGER recount_result AFTER UPDATE OF result, annulled ON finished WHEN new.ranked BEGIN
    UPDATE standings SET
        wins = max(0, wins - (old.result = iif(name = old.x, 'x', 'o'))),
        draws = max(0, draws - (old.result = 'draw')),
        losses = max(0, losses - (old.result = iif(name = old.x, 'o', 'x')))
    WHERE name IN (old.x, old.o) AND old.annulled IS NOT TRUE;
    INSERT INTO standings SELECT * FROM (VALUES
        (new.x, new.result = 'x', new.result = 'draw', new.result = 'o'),
        (new.o, new.result = 'o', new.result = 'draw', new.result = 'x')
    ) WHERE NOT new.annulled
    ON CONFLICT DO UPDATE SET
        wins = wins + excluded.wins,
        draws = draws + excluded.draws,
        losses = losses + excluded.losses;
    DELETE FROM standings WHERE name IN (old.x, old.o) AND wins + draws + losses = 0;
END;

DROP TRIGGER discount_result;
CREATE TRIGGER discount_result AFTER DELETE ON finished
WHEN old.ranked AND old.annulled IS NOT TRUE BEGIN
    UPDATE standings SET
        wins = wins - (old.result = iif(name = old.x, 'x', 'o')),
        draws = draws - (old.result = 'draw'),
        losses = losses - (old.result = iif(name = old.x, 'o', 'x'))
    WHERE name IN (old.x, old.o);
    DELETE FROM standings WHERE name IN (old.x, old.o) AND wins + draws + losses = 0;
END;

-- Corrections that a player may not have heard of.
CREATE TABLE untold (
    member INTEGER NOT NULL,
    game   INTEGER NOT NULL,
    PRIMARY KEY (member, game)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER forget_correction AFTER DELETE ON finished WHEN old.annulled IS NOT NULL BEGIN
    DELETE FROM untold WHERE member IN (old.x_member, old.o_member) AND game = old.id;
END;

-- Each player's row of `ratings` as it was before a rated game, X's first, in the order in which
-- the games ended. The migration fills it by rating the stored games again.
CREATE TABLE rating_steps (
    step       INTEGER PRIMARY KEY,
    game       INTEGER NOT NULL,
    member     INTEGER NOT NULL,
    rules      TEXT NOT NULL,
    rating     REAL NOT NULL,
    deviation  REAL NOT NULL,
    volatility REAL NOT NULL,
    games      INTEGER NOT NULL,
    played_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX rating_steps_by_game ON rating_steps (game);
CREATE INDEX rating_steps_by_member ON rating_steps (member, rules);

-- The games that must be rated again, since their result or a rating before them has changed.
CREATE TABLE recounts (step INTEGER PRIMARY KEY, game INTEGER NOT NULL) STRICT;

ALTER TABLE tournaments ADD COLUMN name TEXT;
ALTER TABLE tournaments ADD COLUMN manual INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN double INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN invited INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN corrections INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN news INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN plain_tie_breaks INTEGER NOT NULL DEFAULT 0;
UPDATE tournaments SET plain_tie_breaks = stage != 'open';
CREATE INDEX tournaments_by_news ON tournaments (news);

ALTER TABLE entries DROP COLUMN byes;
ALTER TABLE entries DROP COLUMN balance;
ALTER TABLE entries ADD COLUMN left_out INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN seed INTEGER;
ALTER TABLE entries ADD COLUMN reached INTEGER NOT NULL DEFAULT 0;

ALTER TABLE pairings ADD COLUMN no_show INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pairings ADD COLUMN corrected INTEGER NOT NULL DEFAULT 0;
CREATE INDEX pairings_by_game ON pairings (game);

-- An entry's counts follow its pairings, so that a start need not read all of a long arena's.
CREATE TRIGGER count_pairing AFTER UPDATE OF result ON pairings
WHEN old.result IS NOT new.result BEGIN
    UPDATE entries SET
        wins = wins + (new.result IS iif(place = new.x, 'x', 'o'))
                    - (old.result IS iif(place = new.x, 'x', 'o')),
        draws = draws + (new.result IS 'draw') - (old.result IS 'draw'),
        losses = losses + (new.result IS iif(place = new.x, 'o', 'x'))
                        - (old.result IS iif(place = new.x, 'o', 'x'))
    WHERE tournament = new.tournament AND place IN (new.x, new.o);
END;
